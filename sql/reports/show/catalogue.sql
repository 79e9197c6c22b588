select
    view_name as "table",
    views.comment as table_comment,
    column_name as "column",
    data_type as type,
    columns.comment,
    (view_name || '_of') in (select function_name from duckdb_functions() where not internal)
        as per_run
from duckdb_views() as views
join duckdb_columns() as columns on table_oid = view_oid
where views.database_name = current_database() and views.schema_name = 'main' and not views.internal
order by view_name, column_index;
