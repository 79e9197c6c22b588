-- A candidate's rank: how many sentences hold one of its order that is at least as strong.
create table ranks as
with steps as (
    select n, strength, count(*) as n_sentences from strongest group by all
    union all
    select distinct n, strength, 0 from candidates
)
select n, strength, sum(sum(n_sentences)) over (partition by n order by strength desc)::integer as rank
from steps
group by n, strength;
