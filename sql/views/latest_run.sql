create or replace macro latest_run() as (select arg_max(name, recency) from _store.runs);
