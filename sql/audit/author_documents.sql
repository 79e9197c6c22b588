with losses as (
    select doc_key, count(*) as n_lost
    from _store.removals
    where run_key = $run_key and author = $author
    group by doc_key
)
select doc_id, n_sentences, coalesce(n_lost, 0) as n_removed
from _store.documents
left join losses using (doc_key)
where corpus_key = $corpus_key and doc_key <= $last_doc_key and author = $author
order by n_removed desc, doc_id
limit $top;
