-- The sentences in which the cleaner looks for give-aways.
select 0 as author_id, doc_key as doc, position, n_tokens, text, space_after, spaced_tokens, terms, labels
from on_trial
join (select doc as doc_key, labels_of(author, metadata) as labels from new_documents) using (doc_key)
anti join aside using (doc_key, position)
where exists (from clues)  -- the paper's rule has none
order by doc, position;
