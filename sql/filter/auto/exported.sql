-- The first panel's documents, as the run exports them.
with texts as materialized (
    select doc_key, doc, author_id, author, text, labels_of(author, metadata) as labels
    from _store.documents
    join (from sampled where panel = 0) using (author, doc_id)
    where corpus_key = $corpus_key
),
own as (
    select author, list(address) as addresses from addresses_in('texts') group by author
),
removed as (
    select doc_key, position, true as is_removed from _store.removals where run_key = $run_key
),
remains as (
    select
        doc_key,
        rebuilt_text('', coalesce(kept_text, text), space_after, position, is_removed is null) as kept
    from _store.sentences
    semi join texts using (doc_key)
    left join removed using (doc_key, position)
    left join (from _store.masks where run_key = $run_key) using (doc_key, position)
    where corpus_key = $corpus_key
    group by doc_key
)
select doc, author_id, labels, kept as text, holds_address(kept, author, addresses) as has_address
from texts
join remains using (doc_key)
left join own using (author)
where kept != ''
order by doc;
