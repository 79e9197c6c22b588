-- An override of one sentence holds for that sentence's author, even if it names none.
select overrides.* replace (coalesce(overrides.author, documents.author) as author)
from overrides_of($run) as overrides
left join _store.documents on documents.doc_id = overrides.doc_id and corpus_key = $corpus_key
order by override
limit $top;
