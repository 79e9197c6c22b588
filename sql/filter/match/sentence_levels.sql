-- A sentence's level is the least among the candidates that it holds, and that one is the reason.
copy (
    with least_levels as (
        select doc_key, position, min(level) as level
        from hits
        join candidates on candidate = candidates.rowid
        group by doc_key, position
    )
    select author_id, doc_key, position, n_tokens, arg_min(ngram, (n, ngram)) as ngram, level
    from hits
    join candidates on candidate = candidates.rowid
    semi join least_levels using (doc_key, position, level)
    group by all
    order by doc_key, position
) to $sentence_levels (format parquet, compression lz4, dictionary_size_limit 0);
