select doc, author_id, is_learned, author, doc_id from sampled where panel = $panel order by doc;
