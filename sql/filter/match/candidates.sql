-- Across buckets, an author's n-gram keeps its least level, with the weight that gave it.
-- On a tie the earliest bucket wins. A nudge of 1e-15 a bucket says so faster than a pair would: it
-- survives rounding in a level below 1, and is far less than one sentence's share of a bucket.
create table candidates as
select
    author_id, ngram, n,
    min(level) as level,
    arg_min(tfidf, level + bucket * 1e-15) as tfidf
from read_parquet($weights, hive_partitioning = false)
where author_id between $first_author and $last_author
group by author_id, ngram, n;
