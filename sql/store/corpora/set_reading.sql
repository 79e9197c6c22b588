update _store.corpora set reading = $reading where corpus_key = $corpus_key;
