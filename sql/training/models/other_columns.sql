select bit_xor(md5_number(json_array(doc_id, metadata)))::varchar as digest
from _store.documents
where corpus_key = $corpus_key;
