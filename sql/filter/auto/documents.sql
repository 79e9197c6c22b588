-- A level set that has set the copies aside need not look for them again.
create or replace temp table judged as
select doc_id, author, length(text) as n_characters from _store.documents where corpus_key = $corpus_key;

create or replace temp table copies as
select doc_id
from _store.copies_among(if($drop_copies, -1, $corpus_key))
where doc_id != copy_of
union
select doc_id
from _store.set_aside
join _store.documents using (doc_key)
where level_set = $level_set and reason = 'near-copy';
