select
    * exclude (override, note), override, note
from read_parquet($file, hive_partitioning = false) as reasons
left join read_parquet($notes, hive_partitioning = false) as notes using (override)
order by author, doc_id, position;
