-- Models of one seed start from the same weights, so arms are compared seed by seed.
create or replace view experiment_differences as
with means as (
    select *
    from experiment_means()
    where
        seed is not null
        and metric in ($compared_metrics)
        and not (metric in ($attention_metrics) and arm in ($rewritten_arms))  -- it is over other tokens
),
pairs as (
    select
        experiment, unseen, metric, seed, one.arm, one.ratio,
        other.arm as versus,
        one.value - other.value as difference,
        one.set_place, one.arm_place
    from means as one
    join means as other using (experiment, unseen, metric, seed)
    where
        (other.arm = 'raw' and one.arm != 'raw')
        or (one.arm = 'filtered' and other.arm != 'filtered' and coalesce(one.ratio = other.ratio, true))
),
summed as (
    select
        experiment, unseen, metric, arm, ratio, versus, set_place, arm_place,
        count(*) as n_seeds,
        avg(difference order by seed) as difference,
        stddev_samp(difference order by seed) / sqrt(count(*)) as standard_error
    from pairs
    group by all
)
select
    experiment, unseen, metric, arm, ratio, versus, n_seeds, difference,
    difference - student_t_975(n_seeds - 1) * standard_error as low,
    difference + student_t_975(n_seeds - 1) * standard_error as high
from summed
order by experiment, set_place, arm_place, versus desc, metric;
