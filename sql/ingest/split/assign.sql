-- Each document's new corpus. Of a text's copies and near-copies only one is used, and none if
-- they are filed under two authors.
create or replace temp table usable as
select doc_key, doc_id, author, text_hash
from _store.documents
left join _store.copies_among($corpus_key) using (doc_id)
where corpus_key = $corpus_key and n_tokens >= $min_tokens
window copies as (partition by coalesce(copy_of, text_hash))
qualify min(author) over copies = max(author) over copies and doc_id = min(doc_id) over copies;

create or replace temp table assigned as
with authors as (
    select author, count(*) as n_documents, md5_number(json_array($seed, author)) as lot
    from usable
    group by author
),
-- Those with too few documents for the reference corpus are drawn first.
unseen_authors as (
    select author, row_number() over (order by n_documents >= $min_docs, lot) - 1 as place
    from authors
    where n_documents >= $docs
    qualify place < $unseen_sets::bigint * $authors
),
reference_authors as (
    select author
    from authors
    anti join unseen_authors using (author)
    where n_documents >= $min_docs
    order by n_documents desc, lot
    limit $reference_authors
)
select $reference as corpus, usable.*
from usable
semi join reference_authors using (author)
union all
select 'unseen-' || (place % $unseen_sets + 1), usable.*
from usable
join unseen_authors using (author)
qualify
    row_number() over (partition by author order by md5_number(json_array($seed, doc_id))) <= $docs;

select
    count(distinct author) filter (corpus = $reference) as n_reference_authors,
    count(distinct author) filter (corpus != $reference) as n_unseen_authors,
    (select count(*) from _store.documents where corpus_key = $corpus_key and n_tokens >= $min_tokens)
        - (select count(*) from usable) as n_copies
from assigned;
