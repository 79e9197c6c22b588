-- The rows that were read, before any is stored. It spills to disk when large.
create or replace temp table incoming (
    source varchar,
    given_id varchar,
    author varchar,
    text varchar,
    metadata json,
    text_hash varchar
);
