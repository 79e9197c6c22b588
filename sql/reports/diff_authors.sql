select
    author,
    earlier.removed_ratio as ratio_before,
    later.removed_ratio as ratio_after,
    coalesce(later.n_removed, 0) - coalesce(earlier.n_removed, 0) as more_removed
from author_stats_of($other) as earlier
full join author_stats_of($run) as later using (author)
where ratio_before is distinct from ratio_after
order by abs(coalesce(ratio_after, 0) - coalesce(ratio_before, 0)) desc, author;
