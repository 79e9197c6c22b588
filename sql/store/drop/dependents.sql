with needs (kind, name, dependent) as (
    select 'corpus', corpus, 'run ' || name from filter_runs
    union select 'corpus', corpus, 'model ' || model from _store.models
    union select 'corpus', corpus, 'the evaluation of ' || model from _store.evaluations
    union select 'corpus', corpus, 'experiment ' || experiment from _store.experiments
    union select 'corpus', corpus, 'experiment ' || experiment from _store.experiment_sets
    union select 'run', run, 'model ' || model from _store.models
    union select 'run', run, 'experiment ' || experiment from _store.experiments
    union select 'model', model, 'experiment ' || experiment
    from _store.experiment_scores
    semi join _store.models using (model)
)
select dependent from needs where kind = $kind and name = $name order by dependent;
