select doc_id, author, text
from documents
where corpus = $corpus;
