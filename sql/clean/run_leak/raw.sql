select doc, author_id, is_learned, is_held_out, text
from sampled
join _store.documents using (doc_id)
where panel = 0 and corpus_key = $corpus_key
order by doc;
