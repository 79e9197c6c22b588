-- Each sentence's strongest candidate of each order.
create table strongest as
select sentence_id, n, max(strength) as strength
from occurrences
join candidates using (ngram_id, author_id)
group by sentence_id, n;
