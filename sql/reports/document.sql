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
    select position, ngram, level, is_whole as is_removed, reason as aside
    from _store.struck($run_key)
    left join (from _store.set_aside where level_set = $level_set) using (doc_key, position)
    where doc_key = $doc_key
),
masks as (
    select position, kept_text from _store.masks where run_key = $run_key and doc_key = $doc_key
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
    case
        when override is not null then 'override'
        when is_removed is not null then coalesce(aside, 'black n-gram')
    end as reason,
    coalesce(ngram, typed) as ngram,
    level, override, note,
    list_filter(coalesce(held, []), lambda one, place: list_position(held, one) = place)
        as black_ngrams,
    kept_text,
    tokens,
    coalesce(marks, []) as marks
from on_trial
left join removed using (position)
left join overruled using (position)
left join masks using (position)
left join marks using (position)
order by position;
