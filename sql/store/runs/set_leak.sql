update _store.runs
set leak_before = $leak_before, leak_after = $leak_after, leak_chance = $leak_chance, name_left = $name_left
where run_key = $run_key;
