create or replace view cases as
select * exclude (identity) from _store.cases order by created_at, case_name;
