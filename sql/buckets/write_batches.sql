copy (
    select batch, author_id, doc_key, position, n_tokens, terms
    from _store.sentences
    join authors using (author)
    where corpus_key = $corpus_key
) to $folder (format parquet, compression uncompressed, partition_by (batch));
