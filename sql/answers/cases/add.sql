insert into _store.cases
values ($name, $kind, $model, $command, $versions, $warnings, $created_at, $identity);

insert into _store.case_files by name select $name as case_name, * from files;
insert into _store.case_texts by name select $name as case_name, * from texts;
