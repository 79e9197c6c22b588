-- One aggregate for each source: ordering the joins of a dozen scalar subqueries takes DuckDB
-- longer than cutting a small corpus.
with run as materialized (
    from filter_runs where name = $name
),
authors as (
    select
        count(*) as n_authors,
        list((author, removed_ratio) order by removed_ratio desc, author)
            filter (removed_ratio > 0.5 and removed_ratio > ratio + 0.1) as hardest_hit
    from author_stats_of($name), run
),
buckets as (
    select
        coalesce(max(bucket), 0) as n_buckets,
        count(distinct bucket) filter (not balanced) as n_unbalanced,
        list(distinct author order by author) filter (undersized) as undersized,
        list(distinct author order by author) filter (not undersized and n_full = 1) as peerless
    from (
        select *, count(*) filter (not undersized) over (partition by bucket) as n_full
        from bucket_authors_of($name)
    )
),
aside as (
    select
        count(*) filter (reason = 'furniture') as n_furniture,
        count(distinct doc_key) filter (reason = 'near-copy') as n_copies
    from run_of($name)
    join _store.set_aside using (level_set)
    semi join _store.removals using (run_key, doc_key, position)
),
rulings as (
    select
        count(*) as n_overrides,
        coalesce(sum(n_changed) filter (action = 'remove'), 0) as n_forced,
        coalesce(sum(n_changed) filter (action = 'keep'), 0) as n_spared
    from overrides_of($name)
)
select
    name, corpus, ratio, achieved_ratio, scope,
    n_documents, n_sentences, n_tokens, n_black_ngrams, n_removed, n_removed_tokens, n_emptied,
    selector, cut, n_masked, n_masked_tokens,
    is_auto, leak_aim, leak_before, leak_after, leak_chance, name_left,
    classifier_before, classifier_after,
    aside.*, authors.*, buckets.*, rulings.*,
    (select count(*) from pruned_documents_of($name)) as n_pruned,
    (select count(*) from sentence_levels_of($name)) as n_removable
from run, aside, authors, buckets, rulings;
