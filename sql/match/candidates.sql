-- Across buckets, an author's n-gram keeps its least level, with the weight that gave it.
create table candidates as
with merged as (
    select author_id, ngram, any_value(n) as n, min({'level': level, 'lightness': -tfidf}) as best
    from read_parquet($weights, hive_partitioning = false)
    where author_id between $first_author and $last_author
    group by author_id, ngram
)
select
    -- The order in which n-grams count as the reason for a removal.
    row_number() over (order by author_id, best.level, n, ngram)::integer as precedence,
    author_id, n, ngram, -best.lightness as tfidf, best.level
from merged;
