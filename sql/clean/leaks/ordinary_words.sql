with texts as not materialized (
    select judged.doc_id, judged.author, text from judged join given on given.rowid = doc
)
from ordinary_words_in('texts');
