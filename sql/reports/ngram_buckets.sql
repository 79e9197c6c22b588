-- Its counts in each bucket, and its weight against the least that is black there.
create or replace temp table weighed as
with counts as (
    select bucket, author, sum(n_uses)::bigint as tf, count(*) over (partition by bucket) as df
    from uses
    join _store.placements using (doc_key)
    where level_set = $level_set and position between first_position and last_position
    group by bucket, author
),
sizes as (
    select bucket, count(*) as n_authors
    from _store.bucket_authors
    where level_set = $level_set
    group by bucket
),
cuts as (
    select shares.bucket, shares.author, cutoffs.level as cutoff
    from _store.bucket_authors as shares
    join _store.cutoffs
        on coalesce(cutoffs.bucket, shares.bucket) = shares.bucket
        and coalesce(cutoffs.author, shares.author) = shares.author
    where level_set = $level_set and run_key = $run_key
),
limits as (
    select bucket, if($scope = 'author', author, '') as owner, min(tfidf) as threshold
    from _store.weights
    join cuts using (bucket, author)
    where level_set = $level_set and n = $n and level <= cutoff
    group by all
),
weights as (
    select bucket, author, tfidf, level
    from _store.weights
    where level_set = $level_set and ngram = $ngram
)
select author, counts.bucket, tf, df, n_authors, tfidf, threshold, level, cutoff
from counts
join sizes using (bucket)
join cuts using (bucket, author)
left join weights using (bucket, author)
left join limits on limits.bucket = counts.bucket and owner = if($scope = 'author', author, '');

from weighed where $author is null or author = $author order by level, tf desc, author, bucket;
