insert into _store.answer_reasons by name select $name as case_name, * from found;
