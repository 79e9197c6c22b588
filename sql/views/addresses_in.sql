-- The mail addresses, handles and sites in a table of (doc, author, text) that are an author's own:
-- in three of their documents (two for a mail address), and hardly in anyone else's. Where
-- there are too few documents to measure a leak, one is enough.
create or replace macro addresses_in(texts) as table
with mentions as (
    select
        doc, author,
        unnest(regexp_extract_all(
            lower(text),
            '[\w.+-]*@\w[\w-]+(\.[\w-]+)*|(://|www\.)[a-z\d-]+(\.[a-z\d-]+)+|'
                || '[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|net|gov|edu|info|io|uk|de|fr)\b'
        )) as written
    from query_table(texts)
    where regexp_matches(text, '(?i)@|://|www\.|\.(com|org|net|gov|edu|info|io|uk|de|fr)\b')
),
counted as (
    select author, regexp_replace(written, '^(://)?(www\.)?', '') as address, count(distinct doc) as n_documents
    from mentions
    group by all
),
sizes as (
    select author, count(*) < 6 or count(*) filter (count(*) >= 6) over () < 2 as has_few
    from query_table(texts)
    group by author
)
select counted.*
from counted
join sizes using (author)
qualify (has_few or n_documents >= 3 - regexp_matches(address, '.@')::integer)
    and n_documents >= 0.8 * sum(n_documents) over (partition by address);

-- A name in Chinese characters is found like an address, since no spaces set it apart.
create or replace macro holds_address(text, author, addresses) as
coalesce(list_bool_or([contains(lower(text), address) for address in addresses]), false)
    or regexp_matches(author, '\p{Han}.') and contains(text, author);
