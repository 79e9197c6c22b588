-- An empty corpus, which takes over the name from any that had it.
update _store.corpora set retired = true where corpus = $corpus;

insert into _store.corpora by name
select
    coalesce(max(corpus_key), 0) + 1 as corpus_key,
    $corpus as corpus,
    false as retired,
    unnest($settings),
    '{}' as column_types,
    '' as fingerprint,
    0 as last_doc_key,
    0 as n_authors,
    0 as n_documents,
    0 as n_sentences,
    0 as n_tokens
from _store.corpora;
