-- Removed sentences that hold it; first those that it is the reason for.
select author, doc_id, position, ngram as reason, text
from uses
join _store.struck($run_key) using (author, doc_key, position)
where $author is null or author = $author
order by ngram is distinct from $ngram, md5(doc_id), position
limit $top;
