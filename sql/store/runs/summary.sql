with authors as materialized (
    from author_stats_of($name)
),
buckets as materialized (
    from bucket_authors_of($name)
)
select
    name, corpus, ratio, achieved_ratio, scope,
    (select count(*) from authors) as n_authors,
    (select max(bucket) from buckets) as n_buckets,
    n_documents, n_sentences, n_tokens, n_black_ngrams, n_removed, n_removed_tokens, n_emptied,
    (select count(*) from pruned_documents_of($name)) as n_pruned,
    (select count(*) from overrides_of($name)) as n_overrides,
    (select coalesce(sum(n_changed), 0) from overrides_of($name) where action = 'remove') as n_forced,
    (select coalesce(sum(n_changed), 0) from overrides_of($name) where action = 'keep') as n_spared,
    (select count(distinct bucket) from buckets where not balanced) as n_unbalanced,
    (select count(*) from sentence_levels_of($name)) as n_removable,
    (select list(author order by author) from (select distinct author from buckets where undersized))
        as undersized,
    (
        select list(distinct author order by author)
        from (from buckets where not undersized qualify count(*) over (partition by bucket) = 1)
    ) as peerless,
    (
        select list((author, removed_ratio) order by removed_ratio desc, author)
        from authors
        where removed_ratio > 0.5 and removed_ratio > ratio + 0.1
    ) as hardest_hit
from filter_runs
where name = $name;
