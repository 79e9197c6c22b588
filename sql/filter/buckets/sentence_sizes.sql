select n_tokens from _store.sentences where corpus_key = $corpus_key order by doc_key, position;
