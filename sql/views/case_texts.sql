create or replace view case_texts as select * exclude (place) from _store.case_texts;
