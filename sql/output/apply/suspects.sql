-- The sentences in which the evidence selector's clues are looked for.
select author_id, doc_key as doc, position, n_tokens, spaced_tokens, terms, labels
from on_trial
join (select distinct author, author_id from clues) using (author)
join (select doc as doc_key, labels_of(author, metadata) as labels from new_documents) using (doc_key)
anti join furniture using (doc_key, position)
order by doc, position;
