insert into _store.masks
select $run_key, author, doc_key, position, n_tokens, ngram, level, text, spaced_tokens, spans, cut_tokens
from masked;
