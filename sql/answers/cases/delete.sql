delete from _store.cases where case_name = $name;
delete from _store.case_files where case_name = $name;
delete from _store.case_texts where case_name = $name;
delete from _store.attributions where case_name = $name;
delete from _store.verifications where case_name = $name;
delete from _store.answer_reasons where case_name = $name;
