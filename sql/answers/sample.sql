-- A few documents each of some of $authors, taking turns among an author's groups.
with chosen_authors as (
    select author
    from unnest($authors::varchar[]) as given (author)
    order by md5(author)
    limit $most_authors
),
candidates as (
    select
        doc_id, author, metadata ->> $group_pointer::varchar as "group",
        row_number() over (partition by author, "group" order by md5(doc_id)) as turn
    from documents
    semi join chosen_authors using (author)
    where corpus = $corpus
),
chosen as (
    select doc_id, "group"
    from candidates
    qualify row_number() over (partition by author order by turn, md5(doc_id)) <= $texts_per_author
)
select doc_id, author, text, "group"
from documents
join chosen using (doc_id)
where corpus = $corpus;
