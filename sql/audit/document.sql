-- The sentences `on_trial` with their verdicts, and where their black n-grams stand.
with marks as (
    select
        position,
        list(distinct {start: start, n: n}) as marks,
        list(ngram order by level, n, ngram) as held
    from hits
    where disarmed_by is null
    group by position
),
removed as (
    select position, ngram, level, true as is_removed
    from _store.removals
    where run_key = $run_key and doc_key = $doc_key
),
overruled as (
    select overruled.position, override, note, typed
    from _store.overruled
    join _store.overrides using (run_key, override)
    where run_key = $run_key and doc_key = $doc_key
)
select
    doc_id, author, position,
    coalesce(is_removed, false) as removed,
    text,
    case when override is not null then 'override' when is_removed then 'black n-gram' end as reason,
    coalesce(ngram, typed) as ngram,
    level, override, note,
    list_filter(coalesce(held, []), lambda one, place: list_position(held, one) = place)
        as black_ngrams,
    tokens,
    coalesce(marks, []) as marks
from on_trial
left join removed using (position)
left join overruled using (position)
left join marks using (position)
order by position;
