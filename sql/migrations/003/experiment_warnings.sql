-- Null for an experiment of an earlier format, whose warnings were only printed.
alter table _store.experiments add column warnings varchar[];
