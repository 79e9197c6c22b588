-- The run that the views show.
create or replace macro latest_run() as
coalesce(getvariable('blackgram_run')::varchar, (select arg_max(name, recency) from _store.runs));
