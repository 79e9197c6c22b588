with families as materialized (
    select doc, family from copies_in('plain_pieces')
),
stored as materialized (
    select
        doc, doc_id, author, source_hash, lacked_id, family, bool_and(is_set_aside) as is_set_aside,
        min(if(passage is null, text_hash, source_hash)) as text_key
    from seen
    left join families using (doc)
    group by all
),
fresh as materialized (
    from unseen left join families using (doc)
),
-- A work that was cut into passages has only a hash of its author and text together.
text_keys as materialized (
    select doc, unnest([text_hash, source_hash]) as text_key from fresh
    union
    select doc, md5(stored_author || text_hash)
    from fresh
    join (select distinct family, author as stored_author from stored where text_key = source_hash and not is_set_aside)
        using (family)
),
-- If most of the run's texts come back under other ids, then ids say nothing.
renamed as (
    select 2 * count(*) > (select count(*) from stored)
    from stored
    semi join (from text_keys semi join sketched using (doc)) using (text_key)
),
-- Rows that may be a stored document itself: by its id, or else by its text where ids cannot tell.
claims as (
    select fresh.doc, stored.doc as twin, (fresh.source_hash != stored.source_hash)::integer as doubt
    from (select *, unnest([doc_id, given_id]) as claimed from fresh) as fresh
    join stored on stored.doc_id = claimed
    where fresh.family = stored.family or fresh.source_hash = stored.source_hash
    union all
    -- Of stored documents with one text, the one that stayed answers for all.
    select doc, twin, if(author = twins_author, 2, 3)
    from sketched
    join text_keys using (doc)
    join (
        select text_key, lacked_id, doc as twin, author as twins_author
        from stored
        qualify row_number() over (partition by text_key order by is_set_aside, doc_id) = 1
    ) using (text_key)
    where given_id is null or lacked_id or (from renamed)
),
same as materialized (
    select doc, arg_min(twin, (doubt, twin)) as twin
    from (from claims qualify row_number() over (partition by twin order by doubt, doc) = 1)
    group by doc
),
originals as (
    select family, min(doc_id) as original
    from fresh
    anti join stored using (family)
    where family is not null
    group by family
),
whole as materialized (
    select fresh.doc_id
    from fresh
    left join originals using (family)
    left join same using (doc)
    left join stored on stored.doc = twin
    where coalesce(stored.is_set_aside, fresh.family is not null and original is distinct from fresh.doc_id)
)
from whole
union all
-- The run may have set aside only some passages of a work.
select fresh.doc_id || passage
from fresh
anti join whole using (doc_id)
join same using (doc)
join stored on stored.doc = twin
semi join text_keys on text_keys.doc = fresh.doc and text_keys.text_key = stored.text_key
join seen on seen.doc = twin
where seen.is_set_aside
order by doc_id;
