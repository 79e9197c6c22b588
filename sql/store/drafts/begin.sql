create schema memory._store;
create table memory._store.level_sets as from stored._store.level_sets;
create table memory._store.set_aside as from stored._store.set_aside limit 0;

-- The same texts, ingested again in another order, have the same fingerprint but other keys.
create table memory._store.document_keys as
select bit_xor(hash(doc_key, doc_id, metadata)) as digest
from stored._store.documents
where corpus_key = $corpus_key;

set search_path = 'stored.main,memory._store,stored._store';
