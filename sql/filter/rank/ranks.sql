-- A candidate's rank: how many sentences hold one of its order that is at least as strong.
-- `strongest` has each sentence's strongest candidate of each order.
create table ranks as
with steps as (
    select strength, count(*) as n_sentences from strongest group by strength
)
select
    bucket, strength,
    sum(coalesce(n_sentences, 0)) over (partition by bucket, n order by strength desc)::integer as rank
from (select distinct bucket, n, strength from candidates)
left join steps using (strength);
