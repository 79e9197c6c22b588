select
    * exclude (override, note), override, note
from read_parquet($file, hive_partitioning = false)
left join notes using (override)
order by author, doc_id, position;
