-- $structure gives the other columns their types back. It lists doc_id so as never to be empty.
with typed as (
    select *, json_transform(metadata, $structure) as other
    from read_parquet($file, hive_partitioning = false)
)
-- A subquery's names are made distinct: a source's own n_kept becomes n_kept_1.
from (
    select doc_id, author, text, removed_text, n_kept, n_removed, other.* exclude (doc_id) from typed
);
