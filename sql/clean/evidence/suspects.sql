-- The phrases that recur in an author's documents, and might be rare enough in the others'. Those
-- that also recur for others are ruled out at once. The tasks then count the rest everywhere.
create or replace temp table suspects as
with recurring as materialized (
    from read_parquet($recurring, hive_partitioning = false)
)
select recurring.*
from recurring
join (select key, sum(n_own) as n_known from recurring group by key) using (key)
join sizes using (author_id)
where n_own * n_by_others >= $lift * (n_known - n_own) * n_written
    -- Among few authors, a few documents fall to one of them by luck: here, once in a thousand.
    and n_own * ln(1 + n_by_others / n_written) >= ln(1000);

select distinct key, n from suspects;
