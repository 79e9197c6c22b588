create or replace temp table on_trial as
select doc_key, doc_id, position, author, text, space_after, tokens, terms
from _store.sentences
where doc_key = $doc_key;
