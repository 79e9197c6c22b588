select * exclude (level_set) from _store.vocabularies where level_set = $level_set;
