select distinct
    author,
    author not in (
        select author from _store.documents where corpus_key = $corpus_key and doc_key <= $last_doc_key
    ) as is_unknown
from identified
order by author;
