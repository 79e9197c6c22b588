-- The n-grams that are the reason for most removed or masked sentences.
select
    author, ngram,
    count(*) filter (is_whole) as n_removed,
    any_value(level) as level,
    count(*) filter (not is_whole) as n_masked
from _store.struck($run_key)
where ngram is not null
group by author, ngram
order by count(*) desc, author, ngram
limit $top;
