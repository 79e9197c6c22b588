select author
from _store.documents
where corpus_key = $corpus_key and doc_key <= $last_doc_key and author = $author
limit 1;
