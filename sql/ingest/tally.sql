with texts as (
    select text_hash from identified where fate = 'new'
    union all
    select text_hash from _store.documents where corpus_key = $corpus_key
),
stored_texts as (
    select count(*) - count(distinct text_hash) as n_copies
    from _store.documents
    where corpus_key = $corpus_key
)
select
    count(*) filter (fate = 'new') as n_new,
    count(*) filter (fate = 'stored') as n_already_stored,
    count(*) filter (fate = 'stored' and not is_unchanged) as n_not_updated,
    count(*) filter (fate = 'repeated') as n_repeated_rows,
    count(*) filter (fate = 'new' and shares_id) as n_duplicate_ids,
    (select count(*) - count(distinct text_hash) from texts)
        - (select n_copies from stored_texts) as n_duplicate_texts,
    list(distinct author order by author) filter (
        author not in (select author from _store.documents where corpus_key = $corpus_key)
    ) as new_authors,
    count(*) filter (fate = 'conflict') as n_conflicts,
    min([source_id, source]) filter (fate = 'conflict') as first_conflict,
    bit_xor(md5_number(json_array(doc_id, source_hash, metadata_hash))) filter (fate = 'new') as contents
from identified;
