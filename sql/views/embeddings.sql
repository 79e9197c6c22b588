create or replace view embeddings as select * from _store.embeddings;
