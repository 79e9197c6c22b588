-- TF-IDF as scikit-learn computes it with sublinear_tf. A share is one author's text in one bucket.
create table weights as
with all_occurrences as (
    select share, sum(greatest(n_tokens - n + 1, 0)) as n_occurrences
    from sentences, unnest($orders) as orders (n)
    group by share
),
-- N-grams that occur once in the bucket are not in the index, but they count in the norm.
singles as (
    select
        share, bucket, 1 as tf, 1 as df,
        (n_occurrences - coalesce(n_indexed, 0))::bigint as n_ngrams
    from all_occurrences
    join shares using (share)
    left join (select share, sum(tf * n_ngrams) as n_indexed from kinds group by share) using (share)
),
raw as materialized (
    select *, (1 + ln(tf)) * (ln((1 + n_authors) / (1 + df)) + 1) as weight
    from (from counts union all by name from singles where n_ngrams > 0)
    join buckets using (bucket)
),
-- A sum of floats varies with the order of the rows; a sum of decimals does not.
norms as (
    select share, sqrt(sum((weight * weight)::decimal(18, 12) * n_ngrams::hugeint)::double) as norm
    from raw
    group by share
)
select kind, bucket, author_id, n, tf, df, most_authors, weight / norm as tfidf
from raw
join norms using (share)
where kind is not null;
