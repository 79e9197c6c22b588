delete from _store.leak_phrases
where (corpus, version) in (
    select (corpus, version) from _store.leaks where run = (select name from _store.runs where run_key = $run_key)
);
delete from _store.leaks where run = (select name from _store.runs where run_key = $run_key);
delete from _store.runs where run_key = $run_key;
delete from _store.cutoffs where run_key = $run_key;
delete from _store.black_ngrams where run_key = $run_key;
delete from _store.removals where run_key = $run_key;
delete from _store.overrides where run_key = $run_key;
delete from _store.overruled where run_key = $run_key;
delete from _store.masks where run_key = $run_key;
delete from _store.left_phrases where run_key = $run_key;
