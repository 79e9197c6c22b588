-- For the corpus, each bucket or each author: the level whose removed share is nearest the ratio.
insert into _store.cutoffs
with sentence_steps as (
    select if($scope = 'author', author, null) as author, level, count(*) as n_sentences
    from _store.sentence_levels
    where level_set = $level_set and $scope != 'bucket'
    group by all
),
sentence_totals as (
    select if($scope = 'author', author, null) as author, sum(n_sentences) as total
    from _store.documents
    where corpus_key = $corpus_key and $scope != 'bucket'
    group by all
),
bucket_totals as (
    select bucket, sum(n_sentences) as total
    from _store.bucket_authors
    where level_set = $level_set and $scope = 'bucket'
    group by bucket
),
choices as (
    select
        null::integer as bucket, steps.author, level, total,
        sum(n_sentences) over (partition by steps.author order by level) as n_removed
    from sentence_steps as steps
    join sentence_totals as totals on steps.author is not distinct from totals.author
    -- Within a bucket, a level is itself the share that it removes.
    union all
    select bucket, null, level, total, round(level * total)::bigint
    from (
        select distinct bucket, level
        from _store.weights
        where level_set = $level_set and $scope = 'bucket'
    )
    join bucket_totals using (bucket)
    -- Removing nothing is a choice too.
    union all
    select null, author, 0, total, 0 from sentence_totals
    union all
    select bucket, null, 0, total, 0 from bucket_totals
)
-- Whole numbers, since floats would settle a tie by their rounding.
select
    $run_key, bucket, author,
    arg_min(level, (abs(n_removed * $denominator::hugeint - total * $numerator::hugeint), level))
from choices
group by bucket, author;
