-- The nearest share wins, so a cut-off is reached by any ratio above halfway from the one before.
create or replace temp table turning_points as
select
    bucket, coalesce(author, '') as author, level,
    (n_removed + lag(n_removed) over (partition by bucket, author order by level))::double
        / (2 * total)::double as black_above
from _store.cutoff_choices($level_set, $scope);
