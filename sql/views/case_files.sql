create or replace view case_files as from _store.case_files;
