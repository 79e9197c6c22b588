create or replace temp table own_addresses as
with texts as not materialized (
    select rowid as doc, author, text from given
)
select author, list(address) as addresses from addresses_in('texts') group by author;
