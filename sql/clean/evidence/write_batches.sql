copy (
    select batch, author_id, doc_key as doc, position, n_tokens, text, space_after, spaced_tokens, terms,
        labels, is_held_out
    from _store.sentences
    join counted using (doc_key)
    anti join (from _store.set_aside where level_set = $level_set) using (doc_key, position)
    where corpus_key = $corpus_key
) to $folder (format parquet, compression uncompressed, row_group_size 8192, partition_by (batch));
