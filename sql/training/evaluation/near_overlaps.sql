-- The documents of some corpora that are near-copies of a reference document, but not exact ones.
with pieces as not materialized (
    select doc_key as doc, corpus_key::varchar || author as author, terms
    from _store.sentences
    where corpus_key = $corpus_key or list_contains($others, corpus_key)
),
members as materialized (
    select corpus_key, doc_id, text_hash, family from copies_in('pieces') join _store.documents on doc = doc_key
)
select corpus, list(doc_id order by doc_id) as doc_ids, n_documents
from members
join _store.corpora using (corpus_key)
where corpus_key != $corpus_key
    and family in (select family from members where corpus_key = $corpus_key)
    and text_hash not in (select text_hash from members where corpus_key = $corpus_key)
group by corpus, n_documents
order by corpus;
