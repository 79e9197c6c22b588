select min(doc) as first, max(doc) as last
from (select doc, sum(n_characters) over (order by doc) // $batch_characters as batch from judged)
group by batch
order by batch;
