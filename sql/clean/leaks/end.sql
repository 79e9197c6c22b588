-- A file's rows may lack ids, or share them.
create or replace temp table judged as
with numbered as (
    select
        rowid as doc, coalesce(doc_id, md5(text)) as given_id, author, length(text) as n_characters,
        moment, coalesce(work, given_id) as work
    from given
)
select
    *, row_number() over (partition by given_id order by author, doc) as nth,
    given_id || if(nth > 1, '~' || nth, '') as doc_id
from numbered;

select count(*) as n_documents from judged;
