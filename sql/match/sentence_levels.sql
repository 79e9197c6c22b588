-- A sentence's level is the least among the candidates that it holds.
copy (
    with reasons as (
        select doc_key, position, n_tokens, min(precedence) as precedence
        from hits
        group by all
    )
    select author_id, doc_key, position, n_tokens, ngram, level
    from reasons
    join candidates using (precedence)
    order by doc_key, position
) to $sentence_levels (format parquet, compression lz4);
