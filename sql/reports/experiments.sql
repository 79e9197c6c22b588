-- A later run may have taken the name of the experiment's, which is then gone.
select
    experiment as name, corpus, runs.name as run, encoder, n_seeds, filter_unseen,
    coalesce(experiments.settings ->> 'allow_overlap', 'false') = 'true' as allow_overlap,
    experiments.warnings
from _store.experiments
left join _store.runs
    on runs.name = experiments.run and runs.created_at <= experiments.created_at
order by experiments.recency;
