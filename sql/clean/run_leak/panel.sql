select doc, author_id, is_learned, is_held_out, author, doc_id, text
from sampled
left join as_new using (doc_id)
where panel = 0
order by doc;
