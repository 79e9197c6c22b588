-- What a macro must put before a name to reach its own file: the file's alias, or nothing.
-- DuckDB looks up the names in a macro where the caller is, and query_table() takes no subquery, so
-- duckdb_databases() cannot say. But the plan of a query that misses a view lists where that view is
-- to be found. Where the file is in use, nothing is missed and nothing is listed.
case
    when (json_serialize_plan('from _blackgram_home') ->> 'candidates') like '%._blackgram_home%._blackgram_home'
    then error(
        'Several blackgram files are attached, and a macro cannot tell which is meant. '
        || 'Write: from ALIAS.${table}_by_run where run = ''NAME'''
    )
    else coalesce(
        '"' || replace(nullif(regexp_extract(
            json_serialize_plan('from _blackgram_home') ->> 'candidates', '(?s)^(.+)[.]_blackgram_home$', 1
        ), ''), '"', '""') || '".main.',
        ''
    )
end
