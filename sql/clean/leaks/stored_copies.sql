-- They are looked for only if no level set has found them in this very text.
set variable with_copies = (
    select max(level_set)
    from _store.level_sets
    join _store.corpora using (corpus_key, fingerprint)
    where corpus_key = $corpus_key and drop_copies and is_outdated is not true
);

create or replace temp table copies as
select doc_id
from _store.copies_among(if(getvariable('with_copies') is null, $corpus_key, null))
where doc_id != copy_of
union
select doc_id
from _store.set_aside
join _store.documents using (doc_key)
where level_set = getvariable('with_copies') and reason = 'near-copy';
