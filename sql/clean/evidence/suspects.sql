-- The templates (n = 0) and phrases that recur in an author's documents, and might be rare enough in
-- the others'. Those that also recur for others are ruled out at once, and the tasks count the rest.
-- The thresholds were chosen on the tuning sets that docs/cleaning.md names.
create or replace temp table suspects as
with recurring as materialized (
    select *, 3 * n_own >= n_written as is_habit, count(*) over (order by n_own / n_written desc) as n_rivals
    from read_parquet($recurring, hive_partitioning = false)
    join (from sizes where round = $round) using (author_id)
),
spread as (
    select
        key, sum(n_own) as n_known,
        count(*) filter (is_habit) as n_sharers,
        (select count(*) from sizes where round = $round) as n_authors,
        (select count(*) from sizes where round = $round and n_written >= $least_documents) as n_regulars,
        sum(n_own) filter (is_habit) as n_shared, sum(n_written) filter (is_habit) as n_by_sharers
    from recurring
    group by key
),
-- A few authors who all have it in a third of their documents count as one. A word or two that
-- dozens share is their genre, while a longer phrase is their site's.
grouped as (
    select
        *,
        is_habit and 3 * n_sharers <= if(n = 0, 2, 1) * least(n_authors, if(n in (1, 2), $panel_authors, null))
            as is_shared,
        if(is_shared, n_shared, n_own) as n_inside, if(is_shared, n_by_sharers, n_written) as size,
        -- How many times rarer it must be outside: the more, the more its cut costs other text. A phrase
        -- is cut from all, so among many authors as much of it must be its own as it would in a panel.
        case when kind = 'template' then 5 when is_name then 4.5 when kind = 'phrase' then 12 else 100 end
            * if(n = 0, 1, greatest(1, n_regulars / if(is_shared and n > 2, n_sharers, 1) / $panel_authors)) as lift,
        -- Luck explains more, the more phrases recur as often, and the more authors are picked out.
        -- A name needs less proof, since its stand-in does the sentence no harm.
        ln(if(n = 0, 100, greatest(1000, if(is_name, 1, 30) * n_rivals)))
            + if(is_shared, n_sharers - 1, 0) * ln(n_authors) as luck
    from recurring
    join spread using (key)
)
from grouped
where stands_out(n_inside, size, n_known, n_in_all, lift, luck);

select distinct key, n from suspects;
