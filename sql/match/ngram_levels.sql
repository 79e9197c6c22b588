copy (
    with reach as (
        select precedence, count(*)::integer as n_sentences
        from hits
        group by precedence
    )
    select author_id, n, ngram, tfidf, level, n_sentences
    from candidates
    join reach using (precedence)
) to $ngram_levels (format parquet, compression lz4);
