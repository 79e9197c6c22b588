select
    count(*) as n_tables,
    count(*) filter (table_schema = '_store' and table_name = 'format') > 0 as is_ours
from information_schema.tables
where table_catalog = current_database();
