-- A round's clues. Ranks run on from round to round; authors' names and addresses have rank 0.
insert into chosen by name
with held as (
    select key, min(phrase) as phrase, sum(n_documents) as n_documents
    from read_parquet($held, hive_partitioning = false)
    group by key
)
select
    $round as round, kind, author_id, key, phrase, n_own,
    n_own / n_written as coverage,
    (n_documents - n_own) / (n_in_all - n_written) as other_coverage,
    $round * $round_ranks + rank_of(coverage, other_coverage) as rank
from suspects
join held using (key)
where stands_out(n_inside, size, n_documents, n_in_all, lift, luck);

select kind, phrase, rank from chosen where round = $round;
