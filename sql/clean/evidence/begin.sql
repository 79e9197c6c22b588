-- The documents that are counted, and the clues that the rounds will fill in.
create or replace temp table counted as
with aside as (
    select doc_key, count(*) as n_sentences from _store.set_aside where level_set = $level_set group by all
)
select
    doc_key, author_id, batch, labels_of(author, metadata) as labels,
    count(*) over (partition by author_id) as n_written,
    count(*) over () - count(*) over (partition by author_id) as n_by_others
from _store.documents
join authors using (author)
anti join aside using (doc_key, n_sentences)
where corpus_key = $corpus_key;

create or replace temp table sizes as select distinct author_id, n_written, n_by_others from counted;

create or replace temp table chosen (
    round integer, kind varchar, author_id integer, key ubigint, n integer,
    n_own bigint, n_others bigint, rank bigint
);
