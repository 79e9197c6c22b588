create or replace temp table cuts as
select doc_key, position from _store.removals where run_key = $run_key order by doc_key;
