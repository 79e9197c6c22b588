create or replace view evaluations as select * exclude (identity) from _store.evaluations;
