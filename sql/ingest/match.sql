-- `identified` is as a new corpus would have it. Mark what is stored just so, and count the rest.
create or replace temp table stored_rows as
select distinct
    if(chunk_tokens is null, doc_id, metadata ->> 'work') as doc_id,
    source_hash,
    md5(if(chunk_tokens is null, metadata, json_merge_patch(metadata, '{"work": null}'))) as metadata_hash
from _store.documents
join _store.corpora using (corpus_key)
where corpus_key = $corpus_key;

update identified
set fate = 'stored', is_unchanged = true
where fate = 'new' and (doc_id, source_hash, metadata_hash) in (from stored_rows);

select count(*) as n_unlike from stored_rows anti join identified using (doc_id, source_hash, metadata_hash);
