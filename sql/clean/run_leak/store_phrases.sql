insert into _store.left_phrases by name select $run_key as run_key, * from phrases;
