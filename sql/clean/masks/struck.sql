select doc_key, position, author, text, spaced_tokens, on_trial.ngram, on_trial.level, spans
from on_trial
join hit_spans using (doc_key, position)
order by doc_key, position;
