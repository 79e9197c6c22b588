delete from rules
where override is null and level > (select rare_level from _store.level_sets where level_set = $level_set);
