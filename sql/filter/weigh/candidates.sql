-- The n-grams that may turn black. Weights that differ only by rounding have one strength.
create table candidates as
select
    kind, bucket, author_id, n::tinyint as n, tf, df, tfidf,
    dense_rank() over (order by round(tfidf, 12))::integer as strength
from weights
where tf >= $min_count and df <= most_authors;
