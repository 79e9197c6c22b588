-- The black n-grams that the page holds. If they are too many, each author's most revealing.
create or replace temp table listed as
select
    author, ngram, n_sentences, level,
    row_number() over (
        partition by author order by tfidf is null and n_sentences = 1, level, coalesce(tfidf, n_sentences) desc, n, ngram
    ) as rank
from _store.black_ngrams
where run_key = $run_key and kind is distinct from 'borrowed'
order by rank, author
limit $n_ngrams;

from listed order by author, rank;
