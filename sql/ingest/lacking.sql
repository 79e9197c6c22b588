-- The stored documents that no row of the sources accounts for. One that was stored under its
-- fallback label is still there when its author is no longer rare.
with read as (
    select source_id as id, source_hash from identified where fate = 'stored'
)
select count(distinct (source_id, source_hash)) as n_lacking, min([doc_id, author]) as first_lacking
from _store.documents
anti join (select given_id, md5(fallback || text_hash) as hash from incoming)
    on hash = source_hash and coalesce(given_id = source_id, true)
where corpus_key = $corpus_key
    and (source_id, source_hash) not in (from read)
    and (doc_id, source_hash) not in (from read);
