create or replace view experiment_scores as select * exclude (place) from _store.experiment_scores;
