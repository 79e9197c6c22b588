-- A corpus to score on: as it is, or as a filter run leaves it.
with filtered as (
    select doc_id, text, n_kept from filtered_documents_of($run)
)
select
    doc_id, author,
    coalesce(filtered.text, documents.text) as text,
    metadata ->> $group_pointer::varchar as "group",
    nullif(trim(metadata ->> $topic_pointer::varchar), '') as topic,
    if($source_pointer::varchar is null, '', nullif(trim(metadata ->> $source_pointer::varchar), '')) as source
from _store.documents
left join filtered using (doc_id)
where corpus_key = $corpus_key and n_kept is distinct from 0
order by author, doc_id;
