select
    ratio, scope, bucket_tokens, bucket_authors, variation, min_n, max_n, min_count, max_df, seed
from filter_runs
where name = $name;
