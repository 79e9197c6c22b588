-- Some documents as the run exports them, to look for names in.
select doc_key as doc, author, labels_of(author, metadata) as labels, kept.text
from (
    from filtered_documents_of($run)
    where md5_number(doc_id) % 1000000 < 1000000 * $most_tokens::double / $n_tokens
) as kept
join _store.documents using (author, doc_id)
where corpus_key = $corpus_key and kept.text != ''
order by doc_id;
