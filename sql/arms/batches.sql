-- Ranges of documents, each with about the same number of tokens.
with running as (
    select doc_key, sum(n_tokens) over (order by doc_key) // $batch_tokens as batch
    from _store.documents
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
)
select min(doc_key) as first, max(doc_key) as last, count(*) as n_documents
from running
group by batch
order by batch;
