create or replace view corpora as
select
    corpus, n_authors, n_documents, n_sentences, n_tokens,
    -- What is left are the declared settings.
    * exclude (
        corpus, n_authors, n_documents, n_sentences, n_tokens,
        corpus_key, retired, column_types, fingerprint, last_doc_key, reading
    )
from _store.corpora
where not retired;
