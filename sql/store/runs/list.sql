select
    name, corpus, run_key as key, level_set, corpus_key, level_sets.last_doc_key,
    runs.ratio, runs.scope, stale
from _store.runs
join _store.level_sets using (level_set)
join filter_runs using (name)
order by recency;
