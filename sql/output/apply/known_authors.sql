select author, min(doc_key) <= $last_doc_key as is_seen
from _store.documents
where corpus_key = $corpus_key
group by author
order by author;
