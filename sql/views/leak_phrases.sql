create or replace view leak_phrases as select * from _store.leak_phrases;
