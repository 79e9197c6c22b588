-- Each arm's model of the first seed; of a sweep, the one nearest the run's own ratio.
select arm, ratio, model
from (select distinct place, arm, ratio, model from _store.experiment_scores where experiment = $experiment and seed = 0)
semi join _store.models using (model)
qualify row_number() over (partition by arm order by abs(ratio - $ratio::double), ratio) = 1
order by place;
