-- Of the `mapped` documents, a few of a readable length, each by another author.
select doc_id, author, text, abs(documents.n_tokens - $n_tokens) as misfit
from documents
semi join mapped using (author, doc_id)
qualify row_number() over (partition by author order by misfit, doc_id, corpus) = 1
order by misfit, doc_id
limit $n_documents;
