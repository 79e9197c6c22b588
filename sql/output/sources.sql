select path from _store.sources union select path from _store.case_files;
