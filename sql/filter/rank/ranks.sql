-- A candidate's rank: how many sentences hold one of its order that is at least as strong.
-- `strongest` has each sentence's strongest candidate of each order.
create table ranks as
with steps as (
    select bucket, n, strength, count(*) as n_sentences from strongest group by all
    union all
    select bucket, n, strength, 0 from candidates
)
select
    bucket, n, strength,
    sum(sum(n_sentences)) over (partition by bucket, n order by strength desc)::integer as rank
from steps
group by bucket, n, strength;
