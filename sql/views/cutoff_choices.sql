-- The cut-offs that a scope can choose from, with how many of `total` sentences each removes.
create or replace macro _store.cutoff_choices(chosen_set, scope) as table
with sentence_steps as (
    select case when scope = 'author' then author end as author, level, count(*) as n_sentences
    from _store.sentence_levels
    where level_set = chosen_set and scope != 'bucket'
    group by all
),
sentence_totals as (
    select case when scope = 'author' then author end as author, sum(documents.n_sentences) as total
    from _store.level_sets
    join _store.documents using (corpus_key)
    where level_set = chosen_set and doc_key <= last_doc_key and scope != 'bucket'
    group by all
),
bucket_totals as (
    select bucket, sum(n_sentences) as total
    from _store.bucket_authors
    where level_set = chosen_set and scope = 'bucket'
    group by bucket
)
select
    null::integer as bucket, steps.author, level, total,
    sum(n_sentences) over (partition by steps.author order by level) as n_removed
from sentence_steps as steps
join sentence_totals as totals on steps.author is not distinct from totals.author
-- Within a bucket, a level is itself the share that it removes.
union all
select bucket, null, level, total, round(level * total)::bigint
from (
    select distinct bucket, level
    from _store.bucket_weights
    where level_set = chosen_set and scope = 'bucket'
)
join bucket_totals using (bucket)
-- Removing nothing is a choice too.
union all
select null, author, 0, total, 0 from sentence_totals
union all
select bucket, null, 0, total, 0 from bucket_totals;
