-- The keys that lead from a run's name to its rows, or from null to those of every run. The other
-- macros start from this one.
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
where runs.name = coalesce(run_name, runs.name)
union all by name from _store.refuse_unknown(run_name);
