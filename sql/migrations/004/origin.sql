-- The sources that a corpus was read from, and the shape in which a data set is given back.
alter table _store.corpora add column origin json default '{}';
