with per_run_macros as materialized (
    select function_name from duckdb_functions() where not internal and suffix(function_name, '_of')
)
select
    view_name as "table",
    views.comment as table_comment,
    column_name as "column",
    data_type as type,
    columns.comment,
    (view_name || '_of') in (from per_run_macros) as per_run
from duckdb_views() as views
join duckdb_columns() as columns on table_oid = view_oid
where views.database_name = current_database() and views.schema_name = 'main' and not views.internal
    -- These only lead to another run of a view that is listed.
    and view_name != '_blackgram_home'
    and view_name not in (select function_name[:-4] || '_by_run' from per_run_macros)
order by view_name, column_index;
