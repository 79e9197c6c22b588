-- The worst that the run's own measure found left.
select phrase, author, coverage, example
from _store.left_phrases
where run_key = $run_key
order by rank, coverage desc, author
limit $top;
