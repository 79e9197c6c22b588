select doc, seen.author, text
from _store.documents
join seen using (doc_key)
where doc_key between $first and $last;
