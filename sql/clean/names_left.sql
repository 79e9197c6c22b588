-- The documents that hold something like a name that they were filed under. The lengths and the
-- factor of ten were checked on the Senate's press releases and on news, with their labels shuffled.
with runs as (
    select
        doc, n, opens,
        lower(array_to_string(words[:n], '')) as spelling,
        not regexp_matches(words[n], '^\p{Ll}') as is_capital,  -- or of a script that has none
        words[:n] as run
    from left_spellings, generate_series(1, 4) as lengths(n)
    where words[1] != 'X' and regexp_matches(words[n], '^[\pL\pN]')
),
own as (
    from left_filed join left_names using (label)
),
alike as materialized (
    select *, spelling = name as is_exact
    from runs
    join own using (doc)
    where spelling[:2] = name[:2] and (
        spelling = name and (n = 1 or is_whole or not has_capital)
        -- A declined or misspelled name. What is shorter is its root: гром, of Громов.
        or n = 1 and length(name) >= 5 and length(spelling) - length(name) between 0 and 3
        and (
            starts_with(spelling, regexp_replace(name, '[aeiouyаеиояь]$', ''))
            or length(name) >= 6 and levenshtein(spelling, name) = 1
        )
    )
),
judged_runs as (
    select
        *,
        len(list_filter(run, lambda w: length(w) > 2 and not list_contains(ordinary, lower(w)))) = 0
            and not regexp_matches(spelling, '\d') as is_ordinary
    from alike, (
        select coalesce(list(word), []) as ordinary
        from left_ordinary
        where word in (select lower(unnest(run)) from alike)
    )
),
hits as (
    select doc, author, spelling, is_exact and (n > 1 or is_last and not is_ordinary) as is_sure
    from judged_runs
    where case
        when is_ordinary then is_exact and is_capital and (n > 1 or has_capital and not opens)
        -- A short word in lower case may be a rare ordinary one: an escape hatch.
        else is_capital or is_exact and (length(name) >= 7 or not has_capital)
    end
    union all
    -- In a handle or a site, a name may have no gap around it.
    select doc, author, name, true
    from own
    join left_links using (doc)
    where is_last and (has_capital or name not in (from left_ordinary)) and if(
        length(name) >= 5 and name not in (from left_ordinary),
        contains(lower(link), name),
        regexp_extract(lower(link), '^(?:@|www\.)?([a-z0-9]+)', 1) = name
    )
    union all
    select doc, author, name, true
    from own
    join left_squeezed using (doc)
    where is_unspaced and contains(text, name)
),
-- A first name, an ordinary word or a near miss counts only if the others seldom write it.
-- Everyone writes of the White House, not only Ben White.
uses as (
    select spelling, author, count(distinct doc) as n_own, sum(n_own) over (partition by spelling) as n_all
    from left_capitals
    where spelling in (select spelling from hits where not is_sure)
    group by spelling, author
),
sizes as (
    select author, count(distinct doc) as size, sum(size) over () - size as n_others
    from left_filed
    group by author
)
select distinct doc
from hits
join sizes using (author)
left join uses using (author, spelling)
where is_sure or n_own / size * n_others >= 10 * (n_all - n_own);
