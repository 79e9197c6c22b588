select distinct author from _store.documents where corpus_key = $corpus_key order by author;
