select override, note from _store.overrides where run_key = $run_key;
