select distinct case_name || '/' || role as name from _store.case_texts;
