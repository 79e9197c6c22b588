-- Give each incoming row its id, and say what becomes of it. Nothing depends on the rows' order.
create or replace temp table identified as
with stored_documents as materialized (
    select
        doc_id, source_id, source_hash,
        md5(if(chunk_tokens is null, metadata, json_merge_patch(metadata, '{"work": null}')))
            as metadata_hash
    from _store.documents
    join _store.corpora using (corpus_key)
    where corpus_key = $corpus_key
),
hashed as (
    select
        *, md5(author || text_hash) as source_hash,
        (source_hash, metadata_hash) in (select source_hash, metadata_hash from stored_documents)
            as is_unchanged
    from labelled
),
-- Among copies of one text, those that are stored as they stand keep the first numbers.
copies as (
    select
        *,
        row_number() over (
            partition by given_id, source_hash order by is_unchanged desc, metadata_hash
        ) as nth
    from hashed
),
-- A row without an id is named after its content, so that reading it again adds nothing.
named as (
    select
        *,
        coalesce(given_id, left(source_hash, 16) || if(nth > 1, '~' || nth, '')) as source_id,
        given_id is not null and nth > 1 as is_repeat
    from copies
),
stored as (
    select distinct unnest([source_id, doc_id]) as source_id, source_hash, true as found
    from stored_documents
),
compared as (
    select named.*, coalesce(found, false) as is_stored
    from named
    left join stored using (source_id, source_hash)
),
versions as (
    select
        *,
        dense_rank() over (partition by source_id order by is_stored desc, source_hash) > 1 as shares_id,
        bool_or(is_stored) over (partition by source_id) as id_is_matched
    from compared
)
select
    source, part, part_row, author, source_id, source_hash, text_hash, metadata_hash, n_bytes,
    source_id || if(shares_id, '~' || left(source_hash, 8), '') as doc_id,
    given_id, other_text_hash, shares_id, is_unchanged,
    case
        when is_repeat then 'repeated'
        when is_stored then 'stored'
        when not id_is_matched and source_id in (select source_id from stored) then 'conflict'
        else 'new'
    end as fate
from versions;
