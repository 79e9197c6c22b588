create or replace view leaks as
select * exclude (fingerprint, place) from _store.leaks order by corpus, place;
