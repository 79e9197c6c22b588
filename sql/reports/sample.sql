-- The start of a few documents of each author, drawn by a hash of their ids.
create or replace temp table sampled as
select doc_key, doc_id, author, n_sentences
from _store.documents
where corpus_key = $corpus_key and doc_key <= $last_doc_key
    and author in (select unnest($chosen::varchar[]))
qualify row_number() over (partition by author order by md5(doc_id)) <= $n_documents;

create or replace temp table on_trial as
select doc_key, position, author, text, space_after, tokens, spaced_tokens, terms
from _store.sentences
semi join sampled using (doc_key)
qualify sum(n_tokens) over (partition by doc_key order by position) - n_tokens < $n_tokens;
