-- Each corpus's authors who have two documents to make a pair of.
with pairable as (
    select corpus, author
    from documents
    group by all
    having count(*) > 1
)
select corpus, coalesce(list(author) filter (author is not null), []) as authors
from corpora
left join pairable using (corpus)
group by corpus
order by corpus;
