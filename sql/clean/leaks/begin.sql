create or replace temp table given (doc_id varchar, author varchar, text varchar, labels varchar[]);
