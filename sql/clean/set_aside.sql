-- Furniture and near-copies go whole, and for no n-gram, unless an override rules on them.
create or replace temp table going as
select doc_key, position
from _store.set_aside
anti join (from _store.overruled where run_key = $run_key) using (doc_key, position)
where level_set = $level_set;

delete from _store.removals
using going
where run_key = $run_key and removals.doc_key = going.doc_key and removals.position = going.position;

insert into _store.removals
select $run_key, author, doc_key, position, n_tokens, null, null
from _store.sentences
semi join going using (doc_key, position)
order by doc_key, position;
