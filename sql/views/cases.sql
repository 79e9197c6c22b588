create or replace view cases as
select * exclude (identity) from _store.cases order by created_at, case_name;

create or replace view case_files as from _store.case_files;

create or replace view case_texts as select * exclude (place) from _store.case_texts;

create or replace view attributions as from _store.attributions;

create or replace view verifications as from _store.verifications;

create or replace view answer_reasons as from _store.answer_reasons;
