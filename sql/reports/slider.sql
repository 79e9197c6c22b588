-- For the sentences `on_trial`: the step of the slider from which each token is black, and the
-- claim that wins at each step where a new one arises.
create or replace temp table black_from as
select author, ngram, step from turns asof join steps on black_above < ratio;

create or replace temp table black_tokens as
with timed as (
    select
        doc_key, position, start, n,
        if(override is null, step, 0) as step,
        override is not null or is_stored is not null as is_black_in_run
    from hits
    join on_trial using (doc_key, position)
    left join black_from using (author, ngram)
    left join (
        select author, ngram, true as is_stored from _store.black_ngrams where run_key = $run_key
    ) using (author, ngram)
    where disarmed_by is null
)
select doc_key, position, token::integer as token, min(step) as step, bool_or(is_black_in_run) as is_black_in_run
from (select *, unnest(range(start, start + n)) as token from timed)
group by all;

create or replace temp table winning as
-- Where no override's n-gram stands, the filter gives the reason that is stored with the level.
with stored as (
    select doc_key, position, ngram, true as is_stored
    from _store.sentence_levels
    semi join on_trial using (doc_key, position)
    anti join holders using (doc_key, position)
    where level_set = $level_set
),
earliest as (
    select
        doc_key, position, if(precedence < 2, 0, step) as step,
        min({
            precedence: precedence, is_other: is_stored is null, rank: rank,
            is_removed: is_removed, ngram: ngram, level: level, override: override
        }) as claim
    from claims
    join on_trial using (doc_key, position)
    left join black_from using (author, ngram)
    left join stored using (doc_key, position, ngram)
    where precedence < 2 or step is not null
    group by all
)
select doc_key, position, step, unnest(claim)
from (
    select * replace (min(claim) over (partition by doc_key, position order by step) as claim)
    from earliest
);

-- What the filter would try to mask at each of those steps.
select doc_key, position, winning.step, text, spaced_tokens, list({start: token, n: 1}) as spans
from winning
join on_trial using (doc_key, position)
join black_tokens using (doc_key, position)
where $cut = 'span' and is_removed and ngram is not null and black_tokens.step <= winning.step
group by all;
