-- A document keeps its sentences if all of them look like furniture: they are then its text.
insert into _store.set_aside
select $level_set, doc_key, position, 'furniture', template
from _store.furniture_among($corpus_key)
join _store.documents using (doc_key)
where not list_has_all($function_words, regexp_extract_all(template, '\pL+'))
qualify count(*) over (partition by doc_key) < n_sentences
order by doc_key, position;
