create or replace view filter_runs as
select
    name, corpora.corpus, ratio,
    n_removed / level_sets.n_sentences as achieved_ratio,
    scope, bucket_tokens, bucket_authors, variation, min_n, max_n, min_count, max_df, seed,
    level_sets.n_documents, level_sets.n_sentences, level_sets.n_tokens,
    n_black_ngrams, n_removed, n_removed_tokens, n_emptied,
    corpora.retired or level_sets.fingerprint != corpora.fingerprint as stale,
    name = latest_run() as latest,
    seconds, created_at,
    -- The stars take in each newer setting and total, after the columns that were there first.
    runs.* exclude (
        run_key, name, recency, level_set, ratio, scope,
        n_black_ngrams, n_removed, n_removed_tokens, n_emptied, seconds, created_at, reading,
        name_left, classifier_after, classifier_before
    ),
    level_sets.* exclude (
        level_set, corpus_key, fingerprint, last_doc_key, n_documents, n_sentences, n_tokens, is_outdated, rare_level,
        bucket_tokens, bucket_authors, variation, min_n, max_n, min_count, max_df, seed
    ),
    name_left, classifier_before, classifier_after
from _store.runs
join _store.level_sets using (level_set)
join _store.corpora using (corpus_key)
order by recency;
