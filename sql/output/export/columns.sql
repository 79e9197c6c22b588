-- $structure gives the other columns their types back. It lists doc_id so as never to be empty.
select doc_id, author, text, other.* exclude (doc_id)
from (select *, json_transform(metadata, $structure) as other from exported);
