create or replace view corpora as
select
    corpus, n_authors, n_documents, n_sentences, n_tokens,
    lang, lines, max_sentence_tokens, chunk_tokens
from _store.corpora
where not retired;
