-- A round's clues. One is the stronger, the more of its author's documents it covers, and the
-- fewer of the others'. Ranks run on from round to round; names and addresses have rank 0.
-- The 40 and the 8 came with the thresholds that were chosen on the Senate, the news and 60 bloggers
-- (docs/cleaning.md). No fitting of their own is on record.
insert into chosen by name
with held as (
    select key, sum(n_documents) as n_documents
    from read_parquet($held, hive_partitioning = false)
    group by key
),
weighed as (
    select
        suspects.*, n_documents - n_own as n_others,
        n_own / n_written as coverage,
        n_others / n_by_others as other_coverage
    from suspects
    join held using (key)
    join sizes using (author_id)
    where n_own * n_by_others >= $lift * n_others * n_written
)
select
    $round as round, 'phrase' as kind, author_id, key, n, n_own, n_others,
    (select coalesce(max(rank), 0) from chosen)
        + dense_rank() over (order by coverage * (coverage / (coverage + 40 * other_coverage)) desc) as rank
from weighed
anti join (from given_clues where $round = 1) using (author_id, key);

insert into chosen by name
select 1 as round, min(kind) as kind, author_id, key, n, 0 as rank
from given_clues
where $round = 1 and n between 1 and 8
group by author_id, key, n;

select author_id, key, n, rank from chosen where round = $round;
