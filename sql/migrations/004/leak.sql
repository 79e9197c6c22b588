alter table _store.runs add column name_left double;  -- null until the run's leak is measured

-- The cleaner's runs stay, but no new one builds on what it learned for each author alone.
alter table _store.level_sets add column is_outdated boolean;

update _store.level_sets
set is_outdated = true
where level_set in (
    select level_set from _store.clues
    union
    select level_set from _store.runs where is_auto and leak_before is null
);
