-- store/corpora/sweep deletes the text of a retired corpus.
update _store.corpora set retired = true where corpus = $name;

delete from _store.embeddings where corpus = $name;
delete from _store.predictions where corpus = $name;
delete from _store.evaluations where corpus = $name;
