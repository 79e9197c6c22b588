select filter_runs.*, run_key as key, level_set, corpus_key, last_doc_key
from filter_runs
join _store.runs using (name)
join _store.level_sets using (level_set)
order by recency;
