-- A candidate's level: the share of the bucket's sentences whose own rank is at most its rank.
create table levels as
with sentence_ranks as (
    select min(rank) as rank
    from strongest
    join ranks using (n, strength)
    group by sentence_id
),
steps as (
    select rank, count(*) as n_sentences from sentence_ranks group by rank
    union all
    select rank, 0 from ranks
),
shares as (
    select rank, sum(sum(n_sentences)) over (order by rank)::integer / $n_sentences as level
    from steps
    group by rank
),
strength_levels as (
    select n, strength, level
    from ranks
    join shares using (rank)
)
select author_id, ngram_id, n, tf, df, tfidf, level
from candidates
join strength_levels using (n, strength);
