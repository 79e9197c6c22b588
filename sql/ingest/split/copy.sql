-- Copy the documents that are assigned to a corpus, under keys above all others.
create or replace temp table new_keys as
select
    doc_key as old_key,
    (select ((max(doc_key) >> 32) + 1) << 32 from _store.documents)
        + row_number() over (order by author, doc_id) as new_key
from assigned
where corpus = $corpus;

insert into _store.documents
select documents.* replace ($corpus_key as corpus_key, new_key as doc_key)
from _store.documents
join new_keys on doc_key = old_key
order by new_key;

insert into _store.sentences
select sentences.* exclude (tokens, terms) replace ($corpus_key as corpus_key, new_key as doc_key)
from _store.sentences
join new_keys on doc_key = old_key
order by new_key, position;

insert into _store.sources
select $corpus_key, path from _store.sources where corpus_key = $source_key;
