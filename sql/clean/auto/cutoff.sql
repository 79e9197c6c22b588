-- The ratio that goes with the chosen level.
insert into _store.cutoffs values ($run_key, null, null, $level);

select count(*) / (select n_sentences from _store.level_sets where level_set = $level_set) as ratio
from _store.sentence_levels
where level_set = $level_set and level <= $level;
