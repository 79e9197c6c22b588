-- The words that several authors write in lower case, in a sample of a table of (doc_id, author,
-- text). A surname among them, such as Young, is a name only with its capital.
create or replace macro ordinary_words_in(texts) as table
with sampled as (
    select author, left(text, 3000) as text
    from query_table(texts)
    where doc_id in (select doc_id from query_table(texts) order by md5(doc_id) limit 2000)
),
pieces as (
    select distinct author, unnest(string_split(regexp_replace(nfc_normalize(text), '[\t\n\f\r]', ' ', 'g'), ' ')) as piece
    from sampled
),
words as (
    select author, trim(piece, '.,;:!?') as word from pieces
)
select word
from words
group by word
having count(distinct author) >= 2 and regexp_full_match(word, '\p{Ll}{3,}')
order by word;
