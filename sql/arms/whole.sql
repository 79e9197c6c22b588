create or replace temp table cuts (doc_key bigint, position integer);
