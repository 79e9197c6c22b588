-- The level sets of a corpus as it is now, each with its settings.
select * exclude (corpus_key, fingerprint, last_doc_key, n_documents, n_sentences, n_tokens, is_outdated, rare_level)
from _store.level_sets
where corpus_key = $corpus_key and fingerprint = $fingerprint and is_outdated is not true;
