with losses as (
    select doc_key, count(*) as n_removed
    from _store.removals
    where run_key = $run_key
    group by doc_key
)
select doc_id, author, n_sentences, n_tokens
from _store.documents
join losses using (doc_key)
where n_removed = n_sentences
order by n_tokens desc, doc_id
limit $top;
