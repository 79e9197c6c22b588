-- What each other corpus shares with the reference corpus.
with reference as (
    select author, text_hash from _store.documents where corpus_key = $corpus_key
),
others as (
    select
        corpus, author, doc_id,
        author in (select author from reference) as shares_author,
        text_hash in (select text_hash from reference) as shares_text
    from _store.documents
    join _store.corpora using (corpus_key)
    where corpus_key != $corpus_key and not retired
)
select
    corpus,
    coalesce(list(distinct author order by author) filter (shares_author), []) as authors,
    coalesce(list(doc_id order by doc_id) filter (shares_text), []) as doc_ids
from others
group by corpus
having
    bool_or(shares_author or shares_text)
    and (
        $wholes
        or bool_and(shares_text)
        or count(*) filter (shares_text) < (select count(*) from reference)
    )
order by corpus;
