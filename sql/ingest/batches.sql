-- Batches of about equal size, in the order of the authors: queries by author then skip most rows.
create or replace temp table batched as
with running as (
    select
        part, part_row, doc_id, author, source_id, source_hash, text_hash,
        (sum(n_bytes) over (order by author, doc_id rows unbounded preceding) - n_bytes)
            // $batch_bytes as stretch
    from identified
    where fate = 'new'
)
select * exclude (stretch), dense_rank() over (order by stretch) as batch
from running;

select max(batch) as n_batches from batched;
