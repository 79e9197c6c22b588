-- How far each bucket's shares are from the mean of its full ones.
with compared as (
    select
        bucket, undersized,
        n_tokens / avg(n_tokens) filter (not undersized) over (partition by bucket) - 1 as excess
    from _store.bucket_authors
    where level_set = $level_set
)
select
    bucket,
    min(excess) filter (not undersized) as least,
    max(excess) filter (not undersized) as most,
    count(*) filter (undersized) as n_undersized,
    (select variation from _store.level_sets where level_set = $level_set) as variation
from compared
group by bucket
order by bucket;
