with dealt as (
    select doc, (md5_number(doc_id) % $n_batches)::integer as batch from judged
)
select batch, doc, author, text, labels
from given
join dealt on given.rowid = doc
where batch >= $first and batch < $beyond;
