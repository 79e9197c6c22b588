select max(n_tokens) as n_tokens from _store.sentences where corpus_key = $corpus_key;
