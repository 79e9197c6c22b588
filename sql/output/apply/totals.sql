select
    count(*) as n_documents,
    sum(n_kept + n_removed) as n_sentences,
    sum(n_tokens) as n_tokens,
    sum(n_removed) as n_removed,
    sum(n_removed_tokens) as n_removed_tokens,
    sum(n_masked) as n_masked,
    sum(n_masked_tokens) as n_masked_tokens,
    count(*) filter (n_kept = 0) as n_emptied
from read_parquet($documents, hive_partitioning = false);
