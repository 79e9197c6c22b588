-- Store what the tokenizing tasks wrote. A document's key is its batch's number, counted over
-- all ingests, and then its own number in the batch.
set variable batches_before = (select coalesce(max(doc_key) >> 32, 0) from _store.documents);

-- Keeping the order leaves most of the compressing to one thread. No query relies on it, but a
-- small corpus is nicer to browse in order.
set preserve_insertion_order = $n_batches < 50;

insert into _store.documents by name
select
    $corpus_key as corpus_key,
    ((getvariable('batches_before') + batch::bigint) << 32) + doc as doc_key,
    tokenized.doc_id, tokenized.author, text, space_before, n_sentences, n_tokens,
    if($chunk_tokens is not null, json_merge_patch(metadata, json_object('work', work)), metadata) as metadata,
    if($chunk_tokens is null, text_hash, md5(text)) as text_hash,
    source_id, source_hash
from new_documents as tokenized;

set preserve_insertion_order = false;

insert into _store.sentences by name
select
    $corpus_key as corpus_key,
    ((getvariable('batches_before') + batch::bigint) << 32) + doc as doc_key,
    * exclude (batch, doc)
from new_sentences;

set preserve_insertion_order = true;
