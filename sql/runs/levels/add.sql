insert into _store.level_sets by name
select
    (select coalesce(max(level_set), 0) + 1 from _store.level_sets) as level_set,
    corpus_key, fingerprint, last_doc_key, n_documents, n_sentences, n_tokens,
    unnest($settings)
from _store.corpora
where corpus_key = $corpus_key
returning level_set;
