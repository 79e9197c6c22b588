select level_set
from _store.level_sets
where corpus_key = $corpus_key
    and fingerprint = $fingerprint
    and bucket_tokens = $bucket_tokens
    and bucket_authors = $bucket_authors
    and variation = $variation
    and min_n = $min_n
    and max_n = $max_n
    and min_count = $min_count
    and max_df = $max_df
    and seed = $seed;
