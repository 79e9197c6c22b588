create or replace view documents as
select corpus, doc_id, author, text, documents.n_sentences, documents.n_tokens, metadata
from _store.documents
join _store.corpora using (corpus_key)
where not retired;
