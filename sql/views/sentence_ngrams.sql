create or replace view sentence_ngrams as
with orders as (
    select corpus, doc_id, author, position, string_split(terms, ' ') as terms, unnest([1, 2, 3]) as n
    from _store.sentences
    join _store.corpora using (corpus_key)
    where not retired
)
select corpus, doc_id, author, position, n, unnest(ngrams_of(terms, n)) as ngram
from orders;
