-- A sentence `on_trial` is judged anew, by the `hits` that are left. The others keep their verdicts.
create or replace temp table as_new as
with anew as (
    select doc_key, position, if(hit_spans.spans is null, on_trial.text, masked.text) as new_text, true as is_new
    from on_trial
    left join hit_spans using (doc_key, position)
    left join masked using (doc_key, position)
),
removed as (
    select doc_key, position, true as is_removed from _store.removals where run_key = $run_key
),
verdicts as (
    select
        doc_id, position, space_after,
        case when is_new then new_text when is_removed is null then coalesce(kept_text, text) end as kept
    from _store.sentences
    semi join tried using (doc_key)
    left join anew using (doc_key, position)
    left join removed using (doc_key, position)
    left join (from _store.masks where run_key = $run_key) using (doc_key, position)
    where corpus_key = $corpus_key
)
select doc_id, nullif(rebuilt_text('', kept, space_after, position, kept is not null), '') as text
from verdicts
group by doc_id;
