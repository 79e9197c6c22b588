-- For the corpus, each bucket or each author: the level whose removed share is nearest the ratio.
-- In whole numbers, since floats would settle a tie by their rounding.
insert into _store.cutoffs
select
    $run_key, bucket, author,
    arg_min(level, (abs(n_removed * $denominator::hugeint - total * $numerator::hugeint), level))
from _store.cutoff_choices($level_set, $scope)
where not $is_auto
group by bucket, author;
