-- The black n-grams that the page holds. If they are too many, each author's most revealing.
create or replace temp table listed as
select
    author, ngram, n_sentences, level,
    row_number() over (
        partition by author order by level, coalesce(tfidf, n_sentences) desc, n, ngram
    ) as rank
from _store.black_ngrams
where run_key = $run_key
order by rank, author
limit $n_ngrams;

from listed order by author, rank;
