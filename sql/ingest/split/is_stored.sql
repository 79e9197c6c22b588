-- Whether a corpus already has exactly the documents that are assigned to it.
with stored as (
    select doc_id, author, text_hash from _store.documents where corpus_key = $corpus_key
),
wanted as (
    select doc_id, author, text_hash from assigned where corpus = $corpus
)
select not exists ((from stored except from wanted) union all (from wanted except from stored))
    as is_stored;
