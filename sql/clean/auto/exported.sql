-- As the run exports them: the first panel's documents, and some drawn from all to look for names in.
with drawn as (
    select doc_key, doc_id, author, text, labels_of(author, metadata) as labels,
        md5_number(doc_id) % 1000000 < 1000000 * $most_tokens::double / $n_tokens as is_drawn
    from _store.documents
    where corpus_key = $corpus_key
),
texts as materialized (
    select *, coalesce(place, 1000000 + row_number() over (order by doc_key))::integer as doc
    from drawn
    left join (select author, doc_id, doc as place, author_id from sampled where panel = 0)
        using (author, doc_id)
    where is_drawn or place is not null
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
select doc, author_id, is_drawn, labels, kept as text, holds_address(kept, author, addresses) as has_address
from texts
join remains using (doc_key)
left join own using (author)
where kept != ''
order by doc;
