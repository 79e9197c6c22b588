-- The n-grams that may turn black. Weights that differ only by rounding have one strength.
-- Each bucket and order has strengths of its own, so that a strength tells them.
create table candidates as
select
    kind, bucket, author_id, n::tinyint as n, tf, df, tfidf,
    dense_rank() over (order by bucket, n, round(tfidf, 12))::integer as strength
from weights
where tf >= $min_count and df <= most_authors;
