insert into given
select doc_id, author, text, labels_of(author, metadata)
from part
where trim(author) != '' and trim(text) != '';
