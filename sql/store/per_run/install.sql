-- The ways to another run of a view that shows the latest. Only a view looks for names in its own
-- file, so the macro reads nothing but views, and calls no other macro.
create or replace view ${table}_by_run as select * from _store.${table}_of(null);

create or replace macro ${table}_of(run_name) as table
select * from query_table($home || '${table}_by_run') where run = run_name
-- As in views/refuse_unknown.sql.
union all by name
select run_name::varchar as run
where case
    when run_name is null or run_name in (from query_table($home || '_blackgram_home')) then false
    else error('There is no run named ' || run_name || '. The view filter_runs lists them.')
end;
