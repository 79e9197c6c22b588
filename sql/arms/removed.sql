create or replace temp table cuts as
select doc_key, position
from _store.sentences
anti join (from _store.removals where run_key = $run_key) using (author, doc_key, position)
where corpus_key = $corpus_key and doc_key <= $last_doc_key
order by doc_key;
