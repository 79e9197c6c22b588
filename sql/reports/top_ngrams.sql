-- The n-grams that are the reason for most removals.
with tallies as (
    select author, ngram, count(*) as n_removed, any_value(level) as level
    from _store.struck($run_key)
    where ngram is not null
    group by author, ngram
)
from tallies order by n_removed desc, author, ngram limit $top;
