-- The documents by author and id, whichever ingest brought them, in batches: joining sentences in
-- order does not spill to disk. Passages follow their work's id.
create or replace temp table in_order as
select
    doc_key,
    row_number() over by_name as place,
    sum(documents.n_tokens) over by_name // $batch_tokens as batch
from _store.documents
join _store.corpora using (corpus_key)
where corpus_key = $corpus_key and doc_key <= $last_doc_key
window by_name as (
    order by author, if(chunk_tokens is null, doc_id, metadata ->> 'work'), len(doc_id), doc_id
    rows unbounded preceding
);

select batch, min(doc_key) as first, max(doc_key) as last, count(*) as n_documents
from in_order
group by batch
order by batch;
