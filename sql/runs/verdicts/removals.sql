-- A sentence goes if it holds a black n-gram of its author. The one of least level is the reason.
insert into _store.removals
with black as materialized (
    select author, n, ngram, level from _store.black_ngrams where run_key = $run_key
),
highest as (
    select author, max(level) as highest_level from black group by author
),
suspects as materialized (
    select
        author, doc_key, position, n_tokens, ngram, levels.level,
        black.level is not null as is_settled
    from _store.sentence_levels as levels
    join highest using (author)
    left join black using (author, ngram)
    where level_set = $level_set and levels.level <= highest_level
),
-- Buckets have cut-offs of their own, so a sentence whose least candidate is not black may still
-- hold one that is.
doubtful as (
    select author, doc_key, position, n_tokens, string_split(terms, ' ') as terms, unnest($orders) as n
    from _store.sentences
    semi join (from suspects where not is_settled) using (doc_key, position)
),
second_look as (
    select author, doc_key, position, n_tokens, arg_min(ngram, (level, n, ngram)), min(level)
    from (select * exclude (terms, n), unnest(ngrams_of(terms, n)) as ngram from doubtful)
    join black using (author, ngram)
    group by author, doc_key, position, n_tokens
)
select $run_key, *
from (select * exclude (is_settled) from suspects where is_settled union all from second_look)
order by doc_key, position;
