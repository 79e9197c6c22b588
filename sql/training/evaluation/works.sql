select count(*) as n_authors
from (
    select author
    from _store.documents
    where corpus_key = $corpus_key
    group by author
    having count(distinct metadata ->> 'work') > 1
);
