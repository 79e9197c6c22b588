-- Of each family of near-copies, the document with the least id stays.
insert into _store.set_aside
with copies as (
    select doc_key, unnest(range(n_sentences)) as position
    from _store.copies_among($corpus_key)
    join _store.documents using (doc_id)
    where corpus_key = $corpus_key and doc_id != copy_of
)
select $level_set, doc_key, position, 'near-copy', null
from copies
order by doc_key, position;
