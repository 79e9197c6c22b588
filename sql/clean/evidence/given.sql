-- Clues that need no counting: an author's whole label, and their own addresses, handles and sites.
with texts as not materialized (
    select doc_key as doc, author, text from _store.documents where corpus_key = $corpus_key
)
select author_id, 'address' as kind, address as phrase
from addresses_in('texts')
join authors using (author)
union all
select author_id, 'name', author from authors where strlen(author) between 4 and 60
order by all;
