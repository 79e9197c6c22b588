-- A version's earlier figures go, and so do all those of the corpus before it changed.
delete from _store.leaks
where corpus = $name and (fingerprint != $fingerprint or version in (select version from versions));

delete from _store.leak_phrases
where corpus = $name and version not in (select version from _store.leaks where corpus = $name);

insert into _store.leaks by name
select $name as corpus, $fingerprint as fingerprint, $created_at as created_at, * from versions;

insert into _store.leak_phrases by name select $name as corpus, * from phrases;
