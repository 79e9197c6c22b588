-- How often each column alone names the author. Its values' pieces are counted in half of each
-- author's documents, and each other document goes to the author of its most telling piece.
with works as (
    -- Passages of one work share even a random id, so one stands for all.
    select author, source_id, min(doc_key) as doc_key
    from _store.documents
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
    group by author, source_id
),
panel as (
    select author
    from works
    group by author
    having count(*) >= $least_documents
    order by md5(author)
    limit $panel_authors
),
drawn as (
    select doc_key, author, row_number() over (partition by author order by md5(source_id)) as nth
    from works
    semi join panel using (author)
    qualify nth <= $most_documents
),
halved as (
    select *, nth % 2 = 1 as is_learned, count(*) over (partition by author, is_learned) as size
    from drawn
),
stored as (
    -- An export leaves out the columns that copy the raw text.
    select doc_key, doc_id, without_copies(metadata, text, '') as metadata
    from _store.documents
    semi join drawn using (doc_key)
),
cells as (
    select doc_key, 'doc_id' as name, doc_id as value from stored
    union all
    select doc_key, key, value ->> '$' from stored, json_each(metadata)
),
pieces as (
    select doc_key, name, unnest(list_distinct(
        [short] || regexp_extract_all(short, '[\pL\pM\pN]+') || regexp_extract_all(short, '[\pL\pM]+')
    )) as piece
    from (select *, lower(left(value, 200)) as short from cells)
),
counted as (
    select name, piece, author, count(*) as n_own, n_own / any_value(size) as rate
    from pieces
    join halved using (doc_key)
    where is_learned
    group by name, piece, author
),
guesses as (
    -- The added tenth keeps a piece that is rare, and so one author's by luck, from winning.
    select name, piece, author as guess, rate / (sum(rate) over piece_uses + 0.1) as weight
    from counted
    window piece_uses as (partition by name, piece)
    qualify row_number() over (piece_uses order by rate desc, author) = 1 and n_own > 1
),
tried as (
    select name, size, first(guess order by round(weight, 9) desc, guess) = author as is_right
    from pieces
    join halved using (doc_key)
    join guesses using (name, piece)
    where not is_learned
    group by name, doc_key, author, size
),
totals as (
    select 1 / count(distinct author) as chance, count(*) as n_tried from halved where not is_learned
)
select name, sum(is_right::integer / size) * chance as named, chance
from tried, totals
group by name, chance, n_tried
having chance < 1
    and named - chance >= $least_gain * (1 - chance)
    and (named - chance) ^ 2 * n_tried >= $least_z ^ 2 * chance * (1 - chance)
order by round(named, 9) desc, name;
