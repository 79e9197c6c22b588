-- What the cut-off alone removes at each of the `steps`.
with first_steps as (
    select author as owner, level, step from turning_points asof join steps on black_above < ratio
),
going as materialized (
    select doc_key, n_tokens, step
    from _store.sentence_levels as levels
    join first_steps on owner = if($scope = 'author', author, '') and first_steps.level = levels.level
    where level_set = $level_set
),
losses as (
    select step, count(*) as sentences, sum(n_tokens) as tokens from going group by step
),
emptyings as (
    select step, count(*) as documents
    from (select doc_key, max(step) as step, count(*) as n_sentences from going group by doc_key)
    semi join _store.documents using (doc_key, n_sentences)
    group by step
)
select
    step,
    coalesce(sum(sentences) over so_far, 0) / n_sentences as sentences,
    coalesce(sum(tokens) over so_far, 0) / n_tokens as tokens,
    coalesce(sum(documents) over so_far, 0) / n_documents as emptied
from steps
left join losses using (step)
left join emptyings using (step)
cross join (from _store.level_sets where level_set = $level_set)
window so_far as (order by step)
order by step;
