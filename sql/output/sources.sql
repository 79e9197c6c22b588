select distinct path from _store.sources;
