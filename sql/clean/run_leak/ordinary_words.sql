with texts as not materialized (
    select doc_id, author, text
    from _store.documents
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
)
from ordinary_words_in('texts');
