create or replace temp table cuts as
select doc_key, position
from _store.sentences
anti join _store.struck($run_key) using (author, doc_key, position)
where corpus_key = $corpus_key and doc_key <= $last_doc_key
order by doc_key;

insert into edits
select doc_key, position, array_to_string(spans, ' '), cut_tokens
from _store.masks
where run_key = $run_key
order by doc_key;
