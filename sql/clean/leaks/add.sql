insert into given
select doc_id, author, text, labels_of(author, metadata), moment_of(metadata), metadata ->> 'work'
from part
where trim(author) != '' and trim(text) != '';
