with trained as (
    select distinct place, arm, ratio, seed, model
    from _store.experiment_scores
    where experiment = $experiment
)
select arm, ratio, model, steps, loss, accuracy
from trained
join _store.epochs using (model)
order by place, seed, epoch;
