-- Delete the retired corpora that no run reads any longer.
delete from _store.corpora
where retired and corpus_key not in (select corpus_key from _store.level_sets);

delete from _store.sources where corpus_key not in (select corpus_key from _store.corpora);
delete from _store.documents where corpus_key not in (select corpus_key from _store.corpora);
delete from _store.sentences where corpus_key not in (select corpus_key from _store.corpora);

delete from _store.leaks where corpus not in (select corpus from _store.corpora);
delete from _store.leak_phrases where corpus not in (select corpus from _store.corpora);
