select doc, author_id, is_learned, is_held_out, author, doc_id from sampled where panel = 0 order by doc;
