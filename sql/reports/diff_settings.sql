with both_runs as (
    select
        * exclude (stale, latest, seconds, created_at)
            replace (round(achieved_ratio, 4) as achieved_ratio),
        if(
            name = $run,
            (select count(*) from overrides_of($run)),
            (select count(*) from overrides_of($other))
        ) as n_overrides
    from filter_runs
    where name in ($run, $other)
),
settings as (
    from (select columns(*)::varchar from both_runs)
    unpivot (value for setting in (columns(* exclude (name))))
)
select
    setting,
    any_value(value) filter (name = $other) as "before",
    any_value(value) filter (name = $run) as "after"
from settings
group by setting
having "before" != "after"
order by starts_with(setting, 'n_'), setting;
