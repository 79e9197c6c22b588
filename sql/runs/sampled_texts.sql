-- A few of a run's sentences, with the language that they were tokenized as.
select sentences.text, lang
from _store.runs
join _store.level_sets using (level_set)
join _store.corpora on corpora.corpus_key = level_sets.corpus_key
join _store.sentences on sentences.corpus_key = level_sets.corpus_key
where runs.name = $name
order by hash(doc_id, position)
limit 200;
