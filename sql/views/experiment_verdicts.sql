-- Each arm against the raw text, by one metric that is settled before any score is seen.
create or replace view experiment_verdicts as
with places as (
    select experiment, unseen, min(place) as place from _store.experiment_sets group by all
)
select
    experiment, unseen, arm, ratio, metric,
    case
        -- Seeds that agree to the document give an interval of no width, which shows nothing.
        when abs(difference) < 0.01 or low = high then 'too close to call'
        when low > 0 then 'helped'
        when high < 0 then 'hurt'
        else 'too close to call'
    end as verdict,
    n_seeds, difference, low, high
from experiment_differences
join places using (experiment, unseen)
where versus = 'raw' and metric in ($deciding_metrics)
qualify rank() over (
    partition by experiment, unseen order by list_position(list_value($deciding_metrics), metric)
) = 1
order by experiment, place, arm, ratio;
