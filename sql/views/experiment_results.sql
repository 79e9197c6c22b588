create or replace view experiment_results as
with means as (
    select
        *,
        nullif(count(distinct seed) over (partition by experiment, set_place, arm_place), 0) as n_seeds
    from experiment_means()
)
select * exclude (set_place, arm_place)
from means
pivot (
    avg(value order by seed) for metric in ($metrics)
    group by experiment, unseen, arm, ratio, n_seeds, set_place, arm_place
)
order by experiment, set_place, arm_place;
