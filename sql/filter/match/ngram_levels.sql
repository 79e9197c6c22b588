copy (
    with reach as (
        select candidate, count(*)::integer as n_sentences
        from hits
        group by candidate
    )
    select author_id, n, ngram, tfidf, level, n_sentences
    from candidates
    join reach on candidate = candidates.rowid
) to $ngram_levels (format parquet, compression lz4, dictionary_size_limit 0);
