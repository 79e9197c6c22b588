-- A stored corpus keeps the rules that split it, for text that is added and text that its runs judge.
alter table _store.corpora add column sentence_rules bigint default 1;
