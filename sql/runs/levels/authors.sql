-- The corpus's authors, numbered by name, in batches of about equal size for matching.
create or replace temp table authors as
with totals as (
    select author, sum(n_tokens) as n_tokens
    from _store.documents
    where corpus_key = $corpus_key
    group by author
)
select
    author,
    (row_number() over (order by author))::integer as author_id,
    ((sum(n_tokens) over (order by author) - n_tokens) // $batch_tokens)::integer as batch
from totals;

from authors order by author_id;
