create or replace temp table copies as
with pieces as not materialized (
    select doc_id as doc, author, terms
    from (select rowid as doc, lower(regexp_replace(text, '[\s\pP]+', ' ', 'g')) as terms from given)
    join judged using (doc)
)
select doc as doc_id from copies_in('pieces') where doc != family;
