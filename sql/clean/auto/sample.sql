-- The `judged` documents that a leak is measured on, drawn by hashes of their ids. Only one of a
-- family of near-copies takes part, so that none is learned from and then tried.
create or replace temp table sampled as
with drawn as (
    select doc_id, author
    from judged
    anti join copies using (doc_id)
    window own as (partition by author order by md5(doc_id), doc_id)
    qualify row_number() over own <= $least_documents
        or row_number() over own <= $most_documents and sum(n_characters) over own <= $most_characters
),
halved as (
    select
        *,
        2 * row_number() over (partition by author order by md5('half' || doc_id), doc_id) - 1
            <= count(*) over (partition by author) as is_learned
    from drawn
    qualify count(*) over (partition by author) >= $least_documents
),
panels as (
    select
        author,
        (row_number() over (order by md5(author)) - 1) % ceil(count(*) over () / $panel_authors)::integer
            as panel
    from (select distinct author from halved)
    qualify count(*) over () > 1
)
select
    *,
    (dense_rank() over (partition by panel order by author))::integer as author_id,
    (row_number() over (partition by panel order by author, doc_id) - 1)::integer as doc
from halved
join panels using (author);
