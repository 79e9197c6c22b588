-- The documents to draw a sample from, and the near-copies that the level set has set aside.
create or replace temp table judged as
select
    doc_id, author, length(text) as n_characters,
    moment_of(metadata) as moment, coalesce(metadata ->> 'work', doc_id) as work
from _store.documents
where corpus_key = $corpus_key;

create or replace temp table copies as
select distinct doc_id
from _store.set_aside
join _store.documents using (doc_key)
where level_set = $level_set and reason = 'near-copy';
