-- Across buckets, an author's n-gram keeps its least level, with the weight that gave it.
create table candidates as
select
    author_id, ngram, n,
    min(level) as level,
    arg_min(tfidf, level + bucket * 1e-15) as tfidf  -- of the earliest bucket, on a tie
from read_parquet($weights, hive_partitioning = false)
where author_id between $first_author and $last_author
group by author_id, ngram, n;
