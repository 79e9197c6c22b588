create or replace temp table filed (file integer, part bigint, doc_id varchar, author varchar, text varchar);
