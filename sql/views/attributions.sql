create or replace view attributions as from _store.attributions;
