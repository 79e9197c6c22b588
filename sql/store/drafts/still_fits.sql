select
    bit_xor(hash(doc_key, doc_id, metadata)) = (from memory._store.document_keys)
    and $level_set not in (select level_set from stored._store.level_sets) as still_fits
from stored._store.documents
where corpus_key = $corpus_key;
