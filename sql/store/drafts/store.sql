insert into stored._store.level_sets from memory._store.level_sets where level_set = $level_set;
insert into stored._store.set_aside from memory._store.set_aside;
