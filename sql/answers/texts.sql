-- A stored corpus's documents, with their other columns in the types that $structure gives.
select doc_id, author, text, other.* exclude (doc_id)
from (
    select doc_id, author, text, json_transform(metadata, $structure) as other
    from _store.documents
    where corpus_key = $corpus_key
);
