-- What each n-gram of `$authors` does to a sentence: it is black, or an override rules on it.
create or replace temp table rules as
with named_authors as materialized (
    select unnest($authors::varchar[]) as author
),
spelled as (
    select override, action, author, match, unnest(spellings) as ngram
    from _store.overrides
    where run_key = $run_key
),
-- An override may be a whole sentence long. It is looked for by its longest token, likely its rarest.
anchored as (
    select
        *,
        [visible(word) for word in string_split(ngram, ' ')] as words,
        list_max([(len(word), word) for word in words])[2] as anchor
    from spelled
),
-- An author's own override wins over one for all authors.
rulings as (
    select authors.author, ngram, action, match, override, words, anchor
    from anchored
    join named_authors as authors on authors.author = coalesce(anchored.author, authors.author)
    qualify row_number() over (
        partition by authors.author, ngram order by anchored.author is null, match desc, override
    ) = 1
),
levels as (
    select author, ngram, level
    from _store.ngram_levels
    semi join rulings using (author, ngram)
    where level_set = $level_set
)
-- Without `n` an n-gram is not looked for: the evidence selector has stored where its spans are.
select
    author,
    if((select selector from _store.level_sets where level_set = $level_set) = 'tfidf', n::integer, null) as n,
    ngram, level, 'remove' as action
from _store.black_ngrams
where run_key = $run_key and author in (from named_authors)
union all by name
select
    author, len(words) as n, ngram, level, action, match, override, anchor,
    list_position(words, anchor) - 1 as n_before_anchor
from rulings
left join levels using (author, ngram);
