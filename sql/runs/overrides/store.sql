insert into _store.overrides by name select $run_key as run_key, * from given;
