-- An author's most revealing n-grams, each with a short sentence that holds it; best of all, one
-- that it is the reason for.
with chosen as materialized (
    select ngram, level, tfidf, n, n_sentences
    from _store.black_ngrams
    where run_key = $run_key and kind is distinct from 'borrowed' and author = $author
    order by tfidf is null and n_sentences = 1, level, coalesce(tfidf, n_sentences) desc, n, ngram
    limit $top
),
removed as (
    select doc_id, position, text, terms, ngram as reason, is_whole
    from _store.sentences
    join _store.struck($run_key) using (author, doc_key, position)
    where author = $author
),
examples as (
    select
        ngram,
        count(*) filter (reason = ngram and is_whole) as n_removed,
        count(*) filter (reason = ngram and not is_whole) as n_masked,
        arg_min(
            {doc_id: doc_id, position: position, example: text},
            (reason is distinct from ngram, abs(len(text) - 80), doc_id, position)
        ) as found
    from chosen
    join removed on contains(' ' || terms || ' ', ' ' || ngram || ' ')
    group by ngram
)
select
    ngram, level, tfidf, n_sentences, coalesce(n_removed, 0) as n_removed, found.*,
    coalesce(n_masked, 0) as n_masked
from chosen
left join examples using (ngram)
order by tfidf is null and n_sentences = 1, level, coalesce(tfidf, n_sentences) desc, n, ngram;
