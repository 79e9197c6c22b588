insert into _store.attributions by name select $name as case_name, * from found;
