create or replace temp table addressed as
select given.rowid as doc from given left join own_addresses using (author) where holds_address(text, author, addresses);
