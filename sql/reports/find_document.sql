select doc_key, author, exists (from _store.overrides where run_key = $run_key) as has_overrides
from _store.documents
where corpus_key = $corpus_key and doc_key <= $last_doc_key and doc_id = $doc_id;
