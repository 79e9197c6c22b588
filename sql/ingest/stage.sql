-- `batch` is a frame of rows; `other` is a struct of their other columns, or null.
insert into incoming
select $source, doc_id, author, text, coalesce(to_json(other), '{}'), md5(text)
from batch;
