-- For each n-gram `asked` about, the ratio above which it is black. None if it never is.
create or replace temp table turns as
with in_buckets as (
    select weights.author, ngram, black_above
    from (from _store.weights semi join asked using (author, ngram)) as weights
    join turning_points using (bucket, level)
    where level_set = $level_set and $scope = 'bucket'
),
levels as (
    select author, ngram, level, if($scope = 'author', author, '') as owner
    from _store.ngram_levels
    semi join asked using (author, ngram)
    where level_set = $level_set and $scope != 'bucket'
),
overall as (
    select levels.author, ngram, black_above
    from levels
    asof join turning_points as points on owner = points.author and levels.level <= points.level
)
select author, ngram, min(black_above) as black_above
from (from in_buckets union all from overall)
group by author, ngram;
