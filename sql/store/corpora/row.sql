-- A corpus by its key, even if it has been replaced.
from _store.corpora where corpus_key = $corpus_key;
