with families as materialized (
    select doc, family from copies_in('plain_pieces')
),
stored as materialized (
    select doc, doc_id, source_hash, family, bool_and(is_set_aside) as is_set_aside
    from seen
    left join families using (doc)
    group by all
),
fresh as materialized (
    from unseen left join families using (doc)
),
-- Rows that may be a stored document itself, once for each `name` that they could go by.
claims as (
    select fresh.doc, stored.doc as twin, stored.doc_id as name, fresh.source_hash != stored.source_hash as differs
    from (select *, unnest([doc_id, given_id]) as claimed from fresh where given_id is not null) as fresh
    join stored on stored.doc_id = claimed
    where fresh.family = stored.family or fresh.source_hash = stored.source_hash
    union all
    -- Of stored documents with one text, the one that stayed answers for all.
    select fresh.doc, twin, text_hash, false
    from fresh
    join (select text_hash, arg_min(doc, (is_set_aside, doc_id)) as twin from seen group by all) using (text_hash)
    where given_id is null
    union all
    -- A work that was cut into passages has no hash of its text alone.
    select fresh.doc, twin, text_hash, false
    from fresh
    join (select source_hash, arg_min(doc, (is_set_aside, doc_id)) as twin from stored group by all) using (source_hash)
    where given_id is null and text_hash not in (select text_hash from seen)
),
same as (
    select doc, arg_min(twin, (differs, twin)) as twin
    from (from claims qualify row_number() over (partition by name order by differs, doc, twin) = 1)
    group by doc
),
originals as (
    select family, min(doc_id) as original, family not in (select family from stored where family is not null) as is_new
    from fresh
    group by family
)
select fresh.doc_id
from fresh
left join originals using (family)
left join same using (doc)
left join stored on stored.doc = twin
where coalesce(stored.is_set_aside, not originals.is_new or original != fresh.doc_id)
order by fresh.doc_id;
