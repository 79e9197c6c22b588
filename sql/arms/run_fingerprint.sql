-- Of the sentences that a run removes.
select count(*) as n_removed, bit_xor(md5_number(json_array(doc_id, position)))::varchar as contents
from _store.removals
join _store.documents using (doc_key)
where run_key = $run_key;
