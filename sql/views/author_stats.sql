create or replace macro _store.author_stats_of(run_name) as table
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
    select run, author, count(*) as n_buckets
    from _store.bucket_authors_of(run_name)
    group by run, author
),
removed as (
    select run, author, count(*) as n_removed, sum(n_tokens)::bigint as n_removed_tokens
    from run_of(run_name)
    join _store.removals using (run_key)
    group by run, author
),
masked as (
    select run, author, count(*) as n_masked, sum(n_tokens)::bigint as n_masked_tokens
    from run_of(run_name)
    join _store.masks using (run_key)
    group by run, author
),
black as (
    select run, author, count(*) as n_black_ngrams
    from _store.black_ngrams_of(run_name)
    group by run, author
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
left join placed using (run, author)
left join removed using (run, author)
left join masked using (run, author)
left join black using (run, author)
union all by name from _store.refuse_unknown(run_name);

create or replace view author_stats as select * from _store.author_stats_of(latest_run());
