-- The n-grams that may turn black. Weights that differ only by rounding have one strength.
create table candidates as
with strengths as (
    select *, dense_rank() over (order by round(tfidf, 12))::integer as strength
    from weights
    where tf >= $min_count and df <= $most_authors
)
-- An id's remainder is the n-gram's order: see etl/filter/ngram_index.py.
select ngram_id, author_id, (ngram_id % $id_span)::tinyint as n, tf, df, tfidf, strength, sentence_ids
from counts
join strengths using (author_id, tf, df)
where counts.tf >= $min_count and counts.df <= $most_authors;
