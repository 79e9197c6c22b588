with losses as (
    select doc_key, count(*) as n_lost
    from _store.removals
    where run_key = $run_key and author = $author
    group by doc_key
)
select doc_id, n_sentences, n_lost as n_removed
from _store.documents
join losses using (doc_key)
order by n_removed desc, doc_id
limit $top;
