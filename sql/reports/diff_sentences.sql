-- The sentences that both runs saw, and judged differently.
select 'removed' as change, author, doc_id, position, text, ngram, reason
from removed_sentences_of($run)
semi join kept_sentences_of($other) using (author, doc_id, position, text)
union all
select 'restored', author, doc_id, position, text, ngram, reason
from removed_sentences_of($other)
semi join kept_sentences_of($run) using (author, doc_id, position, text)
order by author, doc_id, position;
