-- The seeded order depends on ids alone, not on the order in which documents came.
select author_id, doc_key, n_sentences, n_tokens
from _store.documents
join authors using (author)
where corpus_key = $corpus_key
order by author_id, md5_number($seed::varchar || ':' || doc_id), doc_id;
