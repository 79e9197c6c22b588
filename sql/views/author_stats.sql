create or replace macro author_stats_of(run_name) as table
with written as (
    select
        run, corpus, author,
        count(*) as n_documents,
        sum(n_sentences)::bigint as n_sentences,
        sum(n_tokens)::bigint as n_tokens
    from run_of(run_name)
    join _store.documents using (corpus_key)
    where doc_key <= last_doc_key
    group by all
),
placed as (
    select author, count(*) as n_buckets
    from bucket_authors_of(run_name)
    group by author
),
removed as (
    select author, count(*) as n_removed, sum(n_tokens)::bigint as n_removed_tokens
    from run_of(run_name)
    join _store.removals using (run_key)
    group by author
),
masked as (
    select author, count(*) as n_masked, sum(n_tokens)::bigint as n_masked_tokens
    from run_of(run_name)
    join _store.masks using (run_key)
    group by author
),
black as (
    select author, count(*) as n_black_ngrams
    from black_ngrams_of(run_name)
    group by author
)
select
    run, corpus, author, n_documents, coalesce(n_buckets, 0) as n_buckets, n_sentences,
    coalesce(removed.n_removed, 0) as n_removed,
    coalesce(removed.n_removed, 0) / n_sentences as removed_ratio,
    coalesce(black.n_black_ngrams, 0) as n_black_ngrams,
    n_tokens,
    coalesce(removed.n_removed_tokens, 0) as n_removed_tokens,
    coalesce(n_masked, 0) as n_masked,
    coalesce(n_masked_tokens, 0) as n_masked_tokens
from written
left join placed using (author)
left join removed using (author)
left join masked using (author)
left join black using (author)
union all by name from _store.refuse_unknown(run_name);

create or replace view author_stats as select * from author_stats_of(latest_run());
