create or replace temp table cuts as
select doc_key, position from _store.removals where run_key = $run_key order by doc_key;

insert into edits
select doc_key, position, kept_text, kept_tokens from _store.masks where run_key = $run_key order by doc_key;
