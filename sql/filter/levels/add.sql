insert into _store.level_sets by name
select
    (select coalesce(max(level_set), 0) + 1 from _store.level_sets) as level_set,
    corpus_key, fingerprint, last_doc_key, n_documents, n_sentences, n_tokens,
    $bucket_tokens as bucket_tokens,
    $bucket_authors as bucket_authors,
    $variation as variation,
    $min_n as min_n,
    $max_n as max_n,
    $min_count as min_count,
    $max_df as max_df,
    $seed as seed
from _store.corpora
where corpus_key = $corpus_key
returning level_set;
