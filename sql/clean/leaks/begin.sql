create or replace temp table given (doc_id varchar, author varchar, text varchar, labels varchar[], moment double, work varchar);
create or replace temp table as_new (doc_id varchar, text varchar);
