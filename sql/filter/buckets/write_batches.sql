copy (
    select batch, author_id, doc_key, position, n_tokens, terms
    from _store.sentences
    join authors using (author)
    where corpus_key = $corpus_key
) to $folder (format parquet, compression uncompressed, row_group_size 8192, partition_by (batch));
