-- The `judged` documents that a leak is measured on. Each author's latest are held out of the cleaner's
-- learning. An attack learns on the others, and on half of those where they are enough, so that it
-- knows the give-aways that are new. Only one of a family of near-copies takes part.
create or replace temp table sampled as
with parted as (
    select
        doc_id, author, n_characters,
        -- Without dates the order is by chance, but a work's passages stay together.
        row_number() over (partition by author order by moment desc nulls last, md5('half' || work), doc_id)
            <= ceil($held_out * least(count(*) over (partition by author), $most_documents)) as is_held_out
    from judged
    anti join copies using (doc_id)
    qualify count(*) over (partition by author) >= $least_documents
),
limited as (
    select doc_id, author, is_held_out, row_number() over own as nth
    from (select *, if(is_held_out, $held_out, 1 - $held_out) as share from parted)
    window own as (partition by author, is_held_out order by md5(doc_id), doc_id)
    qualify nth <= ceil(share * $least_documents)
        or nth <= share * $most_documents and sum(n_characters) over own <= share * $most_characters
),
drawn as (
    select
        doc_id, author, is_held_out,
        not is_held_out or nth % 2 = 0 and count(*) over (partition by author, is_held_out) > $least_documents
            as is_learned
    from limited
),
panels as (
    select
        author,
        (row_number() over (order by md5(author)) - 1) % ceil(count(*) over () / $panel_authors)::integer
            as panel
    from (select distinct author from drawn)
    qualify count(*) over () > 1
)
select
    *,
    (dense_rank() over (partition by panel order by author))::integer as author_id,
    (row_number() over (partition by panel order by author, doc_id) - 1)::integer as doc
from drawn
join panels using (author);
