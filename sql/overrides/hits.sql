-- Where the `rules` strike in the sentences `on_trial`, and which kept n-gram disarms each hit.
create or replace temp table hits as
with spelled as (
    select doc_key, position, author, ngrams_of(string_split(terms, ' '), n) as ngrams
    from on_trial
    join (select distinct author, n from rules) using (author)
),
held as (
    select doc_key, position, author, unnest(ngrams) as ngram, unnest(range(len(ngrams))) as start
    from spelled
),
met as materialized (
    from held join rules using (author, ngram)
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
        or guard.match = 'overlap'
        and guard.start < hit.start + hit.n and hit.start < guard.start + guard.n
    )
group by all;
