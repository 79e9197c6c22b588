select doc_id from _store.copies_among($corpus_key);
