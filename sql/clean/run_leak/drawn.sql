-- Some documents to look for names in.
create or replace temp table anew (doc_key bigint, position integer, new_text varchar);

select doc_key, doc_key as doc, author, labels_of(author, metadata) as labels
from _store.documents
where corpus_key = $corpus_key and doc_key <= $last_doc_key
    and md5_number(doc_id) % 1000000 < 1000000 * $most_tokens::double / $n_tokens
order by doc_id;
