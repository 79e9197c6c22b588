-- `scored` is a frame of the documents, with a vector and a prediction where there is one.
delete from _store.embeddings where model = $model and corpus = $corpus;
delete from _store.predictions where model = $model and corpus = $corpus;
delete from _store.evaluations where model = $model and corpus = $corpus;

insert into _store.embeddings
select $model, $corpus, doc_id, author, vector from scored where vector is not null;

insert into _store.predictions
select $model, $corpus, doc_id, author, predicted, fold from scored where predicted is not null;

insert into _store.evaluations
select $model, $corpus, $identity, unnest($metrics), unnest($scores), $svm_c, $group_by;
