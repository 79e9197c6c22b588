-- `sets` and `scores` are frames.
delete from _store.experiments where experiment = $experiment;
delete from _store.experiment_sets where experiment = $experiment;
delete from _store.experiment_scores where experiment = $experiment;

insert into _store.experiments (
    experiment, recency, corpus, run, encoder, n_seeds, filter_unseen, settings, created_at, warnings
)
select
    $experiment, coalesce(max(recency), 0) + 1, $corpus, $run, $encoder, $n_seeds, $filter_unseen,
    $settings, $created_at, $warnings::varchar[]
from _store.experiments;

insert into _store.experiment_sets by name select $experiment as experiment, * from sets;
insert into _store.experiment_scores by name select $experiment as experiment, * from scores;
