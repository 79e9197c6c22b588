-- A name can be given again, so what is older than a run was made from another of that name.
with uses_of_runs as (
    select run, corpus, created_at, 'model ' || model as dependent from _store.models
    union all
    select run, corpus, created_at, 'experiment ' || experiment from _store.experiments
),
needs (kind, name, dependent) as (
    select 'corpus', corpus, 'run ' || name from filter_runs
    union select 'corpus', corpus, 'model ' || model from _store.models
    union select 'corpus', corpus, 'the evaluation of ' || model from _store.evaluations
    union select 'corpus', corpus, 'experiment ' || experiment from _store.experiments
    union select 'corpus', corpus, 'experiment ' || experiment from _store.experiment_sets
    union select 'run', run, dependent
    from uses_of_runs as uses
    join filter_runs on name = run and filter_runs.corpus = uses.corpus
    where uses.created_at >= filter_runs.created_at
    union select 'model', model, 'experiment ' || experiment
    from _store.experiment_scores
    semi join _store.models using (model)
)
select dependent from needs where kind = $kind and name = $name order by dependent;
