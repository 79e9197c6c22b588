-- The cut-offs to try, evenly spread over the sentences. The least takes names, addresses and
-- the plainest give-aways: one author's sign-off hardly moves the mean of many, yet it must go.
with bounds as (
    select coalesce(max(level), 0) as least
    from _store.clues
    where level_set = $level_set and (rank = 0 or round = 1 and coverage >= $plain_coverage)
),
stepped as (
    select level, ntile($n_steps) over (order by level) as step
    from _store.sentence_levels, bounds
    where level_set = $level_set and level > least
)
select max(level) as level from stepped group by step
union
select least from bounds
union
-- The greatest takes all, also what only stands beside a stronger give-away.
select max(level) from _store.spans join _store.ngram_levels using (level_set, author, ngram)
where level_set = $level_set
having count(*) > 0
order by level;
