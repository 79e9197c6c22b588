-- A glob's corpora are spoken for by their mean, unless one is judged by another metric.
with sets as (
    select unseen, corpus, count(*) over (partition by unseen) as n_corpora
    from _store.experiment_sets
    where experiment = $experiment
),
verdicts as (
    from experiment_verdicts where experiment = $experiment
),
covered as (
    select distinct single.unseen, metric
    from sets as single
    join sets as several using (corpus)
    join verdicts on verdicts.unseen = several.unseen
    where single.n_corpora = 1 and several.n_corpora > 1 and several.unseen != 'all'
)
select *
from verdicts
where not list_contains((select coalesce(list([unseen, metric]), []) from covered), [unseen, metric]);
