create or replace temp table copies as
select doc_id from _store.copies_among($corpus_key) where doc_id != copy_of;
