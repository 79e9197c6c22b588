select column_types as types from _store.corpora where corpus_key = $corpus_key;
