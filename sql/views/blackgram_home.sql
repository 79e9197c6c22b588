-- Its name is no one else's, so store/per_run/home.sql can find an attached file by it.
create or replace view _blackgram_home as select name as run from _store.runs;
