-- A macro of an attached file looks for its tables in the caller's database, and only a view looks in
-- its own. So there the variable is the way to another run.
create or replace macro latest_run() as
coalesce(getvariable('blackgram_run')::varchar, (select arg_max(name, recency) from _store.runs));
