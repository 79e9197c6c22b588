-- No rows, or an error. It is a branch of its own in each macro, since DuckDB skips both sides of a
-- join with an empty table.
create or replace macro _store.refuse_unknown(run_name) as table
select run_name::varchar as run
where case
    when run_name is null or run_name in (select name from _store.runs) then false
    else error('There is no run named ' || run_name || '. The view filter_runs lists them.')
end;
