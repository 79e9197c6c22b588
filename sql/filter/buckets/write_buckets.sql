copy (
    select bucket, author_id, n_tokens, terms
    from _store.sentences
    join placements using (doc_key)
    where corpus_key = $corpus_key and position between first_position and last_position
) to $folder (format parquet, compression uncompressed, row_group_size 8192, partition_by (bucket));
