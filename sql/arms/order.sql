-- The documents by author and id, whichever ingest brought them, in batches: joining sentences in
-- order does not spill to disk. Passages follow their work's id.
create or replace temp table in_order as
select
    doc_key,
    row_number() over by_name as place,
    sum(documents.n_tokens) over by_name // $batch_tokens as batch,
    row_number() over as_stored as stored_place,
    sum(documents.n_tokens) over as_stored // $batch_tokens as stored_batch
from _store.documents
join _store.corpora using (corpus_key)
where corpus_key = $corpus_key and doc_key <= $last_doc_key
window by_name as (
    order by author, if(chunk_tokens is null, doc_id, metadata ->> 'work'), len(doc_id), doc_id
    rows unbounded preceding
),
as_stored as (order by doc_key rows unbounded preceding);

-- After several ingests a batch's documents lie all over the table, and each would read most of it.
select sum(n_spanned) > 2 * sum(n_documents) as is_scattered
from (
    select max(stored_place) - min(stored_place) + 1 as n_spanned, count(*) as n_documents
    from in_order
    group by batch
);
