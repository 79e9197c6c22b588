-- What `leaks` last measured of this corpus; else what the run measured itself.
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
    -- Until name_left is measured too, a run's figure leaves its overrides aside.
    where name = $run and leak_before is not null and (name_left is not null or not exists (from overrides_of($run)))
)
select * exclude (place)
from (from measured union all from own anti join measured using (version))
order by place, version;
