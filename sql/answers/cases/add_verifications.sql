insert into _store.verifications by name select $name as case_name, * from found;
