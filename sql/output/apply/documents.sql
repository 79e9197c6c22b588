select doc_id, author, text, n_kept, n_removed, metadata::varchar as metadata
from read_parquet($file, hive_partitioning = false);
