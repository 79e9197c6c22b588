select corpus, doc_id
from documents
order by contains(lower(doc_id), lower($doc_id)) desc, levenshtein(doc_id, left($doc_id, 200)), doc_id
limit 20;
