delete from _store.runs where run_key = $run_key;
delete from _store.cutoffs where run_key = $run_key;
delete from _store.black_ngrams where run_key = $run_key;
delete from _store.removals where run_key = $run_key;
delete from _store.overrides where run_key = $run_key;
delete from _store.overruled where run_key = $run_key;
