select lang, lines, max_sentence_tokens, chunk_tokens from _store.corpora where corpus_key = $corpus_key;
