-- A document keeps its sentences if all of them look like furniture: they are then its text. Nor is
-- a sentence furniture for being in near-copies that were set aside.
insert into _store.set_aside
with found as (
    select doc_key, position, template, n_sentences
    from _store.furniture_among($corpus_key)
    join _store.documents using (doc_key)
    anti join (from _store.set_aside where level_set = $level_set) using (doc_key)
    where not list_has_all($function_words, regexp_extract_all(template, '\pL+'))
    qualify count(distinct doc_key) over (partition by template) > 2
)
select $level_set, doc_key, position, 'furniture', template
from found
qualify count(*) over (partition by doc_key) < n_sentences
order by doc_key, position;
