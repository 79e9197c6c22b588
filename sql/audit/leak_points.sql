-- What `leaks` last measured of this corpus; else what a run that chose its ratio measured itself.
with measured as (
    select version, ten_phrases as leak, tokens_kept as kept, place
    from _store.leaks
    join _store.level_sets using (fingerprint)
    where level_set = $level_set and corpus = $corpus and ten_phrases is not null and kept is not null
),
own as (
    select
        unnest(['raw', name]) as version,
        unnest([leak_before, leak_after]) as leak,
        unnest([1, 1 - (n_removed_tokens + n_masked_tokens) / n_tokens]) as kept,
        1000 as place
    from filter_runs
    where name = $run and leak_before is not null
)
select * exclude (place)
from (from measured union all from own anti join measured using (version))
order by place, version;
