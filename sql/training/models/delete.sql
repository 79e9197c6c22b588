delete from _store.models where model = $model;
delete from _store.epochs where model = $model;
delete from _store.embeddings where model = $model;
delete from _store.predictions where model = $model;
delete from _store.evaluations where model = $model;
