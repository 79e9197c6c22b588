update _store.runs set leak_after = $named, leak_chance = $chance, name_left = $name_left where run_key = $run_key;
