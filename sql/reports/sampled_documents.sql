-- Each sampled sentence, with the step of the slider from which each of its n-grams is black.
with first_steps as (
    select author, ngram, step from turns asof join steps on black_above < ratio
),
timed as materialized (
    select doc_key, position, start, n, ngram, level, override, if(override is null, step, 0) as step
    from hits
    join on_trial using (doc_key, position)
    left join first_steps using (author, ngram)
    where disarmed_by is null
),
-- A token is underlined from its earliest n-gram on, so the others need not be in the page.
earliest as (
    select doc_key, position, min({step: step, start: start, n: n}) as mark
    from (select *, unnest(range(start, start + n)) as token from timed)
    group by doc_key, position, token
),
marks as (
    select doc_key, position, list(distinct mark) as marks from earliest group by all
),
ranked as (
    select *, row_number() over (partition by doc_key, position order by level, n, ngram) as rank
    from timed
    where override is null
),
-- Under the bucket scope, a higher ratio can bring a reason of lower level.
reasons as (
    select doc_key, position, list({step: step, ngram: ngram, level: level} order by step) as reasons
    from (
        from ranked
        qualify rank = min(rank) over (partition by doc_key, position order by step)
    )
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
    select doc_key, position, list({start: start, n: n, place: place}) as uses
    from firsts
    group by all
),
rulings as (
    select doc_key, overruled.position, override, is_removed, ngram is null as is_named
    from _store.overruled
    join _store.overrides using (run_key, override)
    where run_key = $run_key
)
select
    on_trial.author, doc_id, n_sentences, text, space_after, tokens,
    examples.position as example_at,
    coalesce(marks, []) as marks,
    coalesce(uses, []) as uses,
    case
        when is_named or is_removed then []
        when aside.reason is not null and override is null then [{step: 0, ngram: aside.reason, level: null}]
        else coalesce(reasons, [])
    end as reasons,
    override
from on_trial
join (select doc_key, doc_id, n_sentences from _store.documents) using (doc_key)
left join examples using (doc_key, position)
left join uses using (doc_key, position)
left join marks using (doc_key, position)
left join reasons using (doc_key, position)
left join (
    from _store.set_aside
    semi join (from _store.removals where run_key = $run_key) using (doc_key, position)
    where level_set = $level_set
) as aside using (doc_key, position)
left join rulings using (doc_key, position)
order by on_trial.author, doc_id, position;
