select
    * exclude (override, note), override, note
from read_parquet($file, hive_partitioning = false)
left join (select override, note from _store.overrides where run_key = $run_key) using (override)
order by author, doc_id, position;
