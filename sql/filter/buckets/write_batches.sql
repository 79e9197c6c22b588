-- With a space after each, the terms can be cut apart where they lie.
copy (
    select batch, author_id, doc_key, position, n_tokens, terms || ' ' as terms
    from _store.sentences
    join authors using (author)
    where corpus_key = $corpus_key
) to $folder (format parquet, compression uncompressed, row_group_size 8192, partition_by (batch));
