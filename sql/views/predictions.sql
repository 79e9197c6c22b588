create or replace view predictions as select * from _store.predictions;
