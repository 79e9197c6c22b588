-- A candidate's level: the share of the bucket's sentences whose own rank is at most its rank.
create table levels as
with sentence_ranks as (
    select any_value(bucket) as bucket, min(rank) as rank
    from strongest
    join ranks using (strength)
    group by sentence
),
steps as (
    select bucket, rank, count(*) as n_sentences from sentence_ranks group by all
    union all
    select bucket, rank, 0 from ranks
),
reached as (
    select bucket, rank, sum(sum(n_sentences)) over (partition by bucket order by rank)::integer as n_reached
    from steps
    group by bucket, rank
)
select kind, author_id, bucket, n, tf, df, tfidf, n_reached / n_sentences as level
from candidates
join ranks using (bucket, strength)
join reached using (bucket, rank)
join buckets using (bucket);
