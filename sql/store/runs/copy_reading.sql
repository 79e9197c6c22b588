update _store.runs
set reading = (select reading from _store.corpora where corpus_key = $corpus_key)
where run_key = $run_key;
