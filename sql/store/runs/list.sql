-- Not through the view filter_runs, which takes twice as long to plan.
select
    runs.* rename (run_key as key), level_sets.* exclude (level_set), corpora.corpus,
    corpora.retired or level_sets.fingerprint != corpora.fingerprint as stale
from _store.runs
join _store.level_sets using (level_set)
join _store.corpora using (corpus_key)
order by recency;
