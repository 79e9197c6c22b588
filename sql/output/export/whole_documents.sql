select doc_id, author, text, metadata::varchar as metadata, n_tokens
from _store.documents
where corpus_key = $corpus_key and doc_key between $first and $last
order by doc_key;
