-- The mail addresses, handles and sites in a table of (doc, author, text) that are an author's own:
-- in three of their documents (two for a mail address), and hardly in anyone else's.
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
)
from counted
qualify n_documents >= 3 - regexp_matches(address, '.@')::integer
    and n_documents >= 0.8 * sum(n_documents) over (partition by address);
