create or replace view sentences as
select corpus, doc_id, author, position, start_char, end_char, text, tokens, sentences.n_tokens
from _store.sentences
join _store.corpora using (corpus_key)
where not retired;
