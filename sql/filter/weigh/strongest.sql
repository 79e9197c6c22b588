-- Each sentence's strongest candidate of each order.
create table strongest as
select sentence_id, n, max(strength) as strength
from (select unnest(sentence_ids) as sentence_id, n, strength from candidates)
group by sentence_id, n;
