select
    corpus as name, corpus_key as key,
    lang, lines, max_sentence_tokens, chunk_tokens,
    column_types, fingerprint, last_doc_key, n_authors, n_documents, n_sentences, n_tokens
from _store.corpora
where not retired
order by corpus;
