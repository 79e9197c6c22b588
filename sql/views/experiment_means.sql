-- Each model's mean over the corpora of each row of the tables, where it has a score on them all.
create or replace macro experiment_means() as table
with sets as (
    select *, count(*) over (partition by experiment, unseen) as n_corpora
    from _store.experiment_sets
)
select
    experiment, unseen, arm, ratio, seed, metric,
    sets.place as set_place,
    scores.place as arm_place,
    avg(value order by corpus) as value
from _store.experiment_scores as scores
join sets using (experiment, corpus)
group by all
having count(*) = any_value(n_corpora);
