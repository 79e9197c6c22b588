-- TF-IDF as scikit-learn computes it with sublinear_tf. A weight depends only on the author, tf
-- and df, so it is computed once for all the n-grams that share those.
create table weights as
with counted as materialized (
    select author_id, tf, df, count(*) as n_ngrams
    from counts
    group by all
),
all_occurrences as (
    select author_id, sum(greatest(n_tokens - n + 1, 0)) as n_occurrences
    from sentences, unnest($orders) as orders (n)
    group by author_id
),
-- N-grams that occur once in the bucket are not in the index, but they count in the norm.
singles as (
    select author_id, 1 as tf, 1 as df, n_occurrences - coalesce(sum(tf * n_ngrams), 0) as n_ngrams
    from all_occurrences
    left join counted using (author_id)
    group by author_id, n_occurrences
),
raw as (
    select
        author_id, tf, df, sum(n_ngrams) as n_ngrams,
        (1 + ln(tf)) * (ln((1 + $n_authors) / (1 + df)) + 1) as weight
    from (from counted union all from singles where n_ngrams > 0)
    group by author_id, tf, df
),
-- A sum of floats varies with the order of the rows; a sum of decimals does not.
norms as (
    select author_id, sqrt(sum((weight * weight)::decimal(18, 12) * n_ngrams)::double) as norm
    from raw
    group by author_id
)
select author_id, tf, df, weight / norm as tfidf
from raw
join norms using (author_id);
