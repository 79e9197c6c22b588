-- Each sampled sentence with the `ruling` that the run stored, and its `rulings` along the slider.
with aside as materialized (
    select doc_key, position, reason as aside
    from _store.set_aside
    semi join on_trial using (doc_key, position)
    where level_set = $level_set
),
stored as (
    select
        doc_key, position, null as step, ngram, level, override,
        case when is_whole then 'removed' when not is_whole then 'masked' else 'kept' end as verdict
    from on_trial
    left join _store.struck($run_key) using (doc_key, position)
    left join (from _store.overruled where run_key = $run_key) using (doc_key, position)
),
sliding as (
    select
        doc_key, position, step, ngram, level, override,
        case when is_masked then 'masked' when is_removed then 'removed' else 'kept' end as verdict
    from (select doc_key, position, 0 as step from on_trial)
    full join winning using (doc_key, position, step)
    left join (select *, true as is_masked from maskable) using (doc_key, position, step)
),
worded as (
    select
        doc_key, position, step,
        case
            when override is not null then {verdict: verdict, cause: null, level: null, override: override}
            when aside is not null then {verdict: 'removed', cause: aside, level: null, override: null}
            else {verdict: verdict, cause: ngram, level: level, override: null}
        end as ruling
    from (from stored union all by name from sliding)
    left join aside using (doc_key, position)
),
changes as (
    select doc_key, position, list({step: step, ruling: ruling} order by step) as rulings
    from (
        from worded
        where step is not null
        qualify ruling is distinct from lag(ruling) over (partition by doc_key, position order by step)
    )
    group by all
),
marks as (
    select doc_key, position, list({token: token, step: step, is_black_in_run: is_black_in_run}) as marks
    from black_tokens
    group by all
),
-- Where the page shows each `listed` n-gram: in a sampled document, or else in an example.
firsts as (
    select
        rank - 1 as place,
        unnest(arg_min(
            {doc_key: doc_key, position: position, start: start, n: n},
            (examples.doc_key is not null, disarmed_by is not null, doc_key, position, start)
        ))
    from hits
    join on_trial using (doc_key, position)
    join listed using (author, ngram)
    left join examples using (doc_key, position)
    group by author, rank
),
uses as (
    select doc_key, position, list({start: start, n: n, place: place} order by place) as uses
    from firsts
    group by all
)
select
    author, doc_id, n_sentences, text, space_after, tokens, ruling, rulings,
    examples.position as example_at,
    coalesce(marks, []) as marks,
    coalesce(uses, []) as uses
from on_trial
join (select doc_key, doc_id, n_sentences from _store.documents) using (doc_key)
join (from worded where step is null) using (doc_key, position)
join changes using (doc_key, position)
left join examples using (doc_key, position)
left join uses using (doc_key, position)
left join marks using (doc_key, position)
order by author, doc_id, position;
