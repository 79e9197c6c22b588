-- What each n-gram of `$authors` does to a sentence: it is black, or an override rules on it.
create or replace temp table rules as
with spelled as (
    select override, action, author, match, unnest(spellings) as ngram
    from _store.overrides
    where run_key = $run_key
),
-- An author's own override goes before one for all authors.
rulings as (
    select authors.author, ngram, action, match, override
    from spelled
    join unnest($authors::varchar[]) as authors (author)
        on authors.author = coalesce(spelled.author, authors.author)
    qualify row_number() over (
        partition by authors.author, ngram order by spelled.author is null, match desc, override
    ) = 1
),
levels as (
    select author, ngram, level
    from _store.ngram_levels
    semi join rulings using (author, ngram)
    where level_set = $level_set
)
select author, n::integer as n, ngram, level, 'remove' as action, null as match, null as override
from _store.black_ngrams
where run_key = $run_key and author in (select unnest($authors::varchar[]))
union all
select author, len(string_split(ngram, ' ')), ngram, level, action, match, override
from rulings
left join levels using (author, ngram)
order by author;
