-- Of the sentences that a run removes or masks.
with changes as (
    select json_array(doc_id, position) as change
    from _store.removals
    join _store.documents using (doc_key)
    where run_key = $run_key
    union all
    select json_array(doc_id, position, kept_text)
    from _store.masks
    join _store.documents using (doc_key)
    where run_key = $run_key
)
select count(*) as n_removed, bit_xor(md5_number(change))::varchar as contents from changes;
