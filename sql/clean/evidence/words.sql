-- A word is *ordinary* if it is written in lower case at least as often as with a capital inside a
-- sentence. It is *common* if many authors use it about evenly with a capital, or as a number.
-- The thresholds were chosen on the tuning sets that docs/cleaning.md names.
create or replace temp table uses as
select *, n_marked / (n_written + 3) as coverage  -- so that one document does not cover all
from read_parquet($uses, hive_partitioning = false)
join (from sizes where round = 1) using (author_id);

create or replace temp table words as
with spread as (
    select
        word, sum(n_lower) as n_lower, sum(n_inner) as n_inner, sum(n_marked) as n_marked,
        count(*) filter (n_lower > 0) as n_lower_users,
        count(*) filter (n_marked > 0) as n_users,
        sum(coverage::decimal(18, 12))::double as total,
        sum((coverage * coverage)::decimal(18, 15))::double as squares
    from uses
    group by word
)
select
    word, n_lower, n_inner, n_marked, n_lower_users,
    n_lower >= greatest(n_inner, 1) as is_ordinary,
    n_marked >= 3 and n_users >= greatest(2, least(3, n_authors))
        -- As many authors as would spread it that evenly if they all used it alike.
        and total * total >= least(2.5, 0.75 * n_authors) * squares as is_common
from spread, (select count(*) as n_authors from sizes where round = 1);

-- A name that only its bearer writes in lower case, such as a handle, is no ordinary word.
select word, is_ordinary and n_lower_users > 1 as is_ordinary from words;
