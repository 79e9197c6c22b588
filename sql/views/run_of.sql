-- The keys that lead from a run's name to its rows. The other macros start from this one.
create or replace macro run_of(run_name) as table
select
    runs.name as run,
    corpora.corpus,
    run_key,
    level_set,
    corpus_key,
    level_sets.last_doc_key
from _store.runs
join _store.level_sets using (level_set)
join _store.corpora using (corpus_key)
where runs.name = case
    when run_name is null or run_name in (select name from _store.runs) then run_name
    else error('There is no run named ' || run_name || '. The view filter_runs lists them.')
end;
