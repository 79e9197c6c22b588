update _store.corpora set reading = $reading, origin = $origin where corpus_key = $corpus_key;
