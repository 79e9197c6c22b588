delete from _store.removals
using _store.masks
where removals.run_key = $run_key and masks.run_key = $run_key
    and removals.doc_key = masks.doc_key and removals.position = masks.position;
