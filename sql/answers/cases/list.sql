select case_name, identity from _store.cases;
