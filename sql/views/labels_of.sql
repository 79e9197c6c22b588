-- The names that a document was filed under: its author, and any that --fallback-column replaced.
create or replace macro labels_of(author, metadata) as
list_distinct([author, metadata ->> 'original_author']);
