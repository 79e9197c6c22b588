-- Not through the view filter_runs, which takes twice as long to plan.
select
    runs.* rename (run_key as key), level_sets.* exclude (level_set), corpora.corpus,
    level_sets.fingerprint is distinct from today.fingerprint as stale
from _store.runs
join _store.level_sets using (level_set)
join _store.corpora using (corpus_key)
left join _store.corpora as today on today.corpus = corpora.corpus and not today.retired
order by recency;
