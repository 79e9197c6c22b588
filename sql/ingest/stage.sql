-- `batch` is a frame of rows; `other` is a struct of their other columns, or null.
insert into incoming
select
    source, $part, part_row, doc_id, author, strlen(text), md5(text), md5(other_text),
    md5(coalesce(to_json(other), '{}')), fallback
from batch;

select coalesce(to_json(other), '{}')::varchar as metadata from batch;
