-- Where the `rules` strike in the sentences `on_trial`, besides the spans that are `spotted` there,
-- and which kept n-gram disarms each hit.
create or replace temp table hits as
with split as (
    select doc_key, position, author, string_split(terms, ' ') as words
    from on_trial
    semi join (from rules where n is not null) using (author)
),
spelled as (
    select doc_key, position, author, ngrams_of(words, n) as ngrams
    from split
    join (select distinct author, n from rules where override is null and n is not null) using (author)
),
held as (
    select doc_key, position, author, unnest(ngrams) as ngram, unnest(range(len(ngrams))) as start
    from spelled
),
anchors as (
    select doc_key, position, author, words, unnest(words) as anchor, unnest(range(len(words))) as place
    from (select * replace ([visible(word) for word in words] as words) from split)
),
met as materialized (
    from held
    join (from rules where override is null and n is not null) using (author, ngram)
    union all by name
    select *, 'remove' as action from spotted
    union all by name
    select * exclude (words, place), place - n_before_anchor as start
    from anchors
    -- Or else, with many rules, DuckDB would build its hash table on every word of the text.
    join (from rules where override is not null) using (author, anchor)
    where start >= 0 and words[start + 1:start + n] = [visible(word) for word in string_split(ngram, ' ')]
)
select
    hit.doc_key, hit.position, hit.start, hit.n, hit.ngram, hit.level, hit.override,
    min(guard.override) as disarmed_by
from (from met where action = 'remove') as hit
left join (from met where action = 'keep') as guard
    on guard.doc_key = hit.doc_key and guard.position = hit.position
    and hit.override is null
    and (
        guard.ngram = hit.ngram
        or guard.match = 'overlap' and (
            guard.start < hit.start + hit.n and hit.start < guard.start + guard.n
            -- The cleaner's span may be only one word of its n-gram.
            or contains(' ' || hit.ngram || ' ', ' ' || guard.ngram || ' ')
        )
    )
group by all;

create or replace temp view hit_spans as
select doc_key, position, list({start: start::integer, n: n::integer}) as spans
from hits
where disarmed_by is null
group by all;
