-- The start of a few documents of each author, drawn by a hash of their ids.
create or replace temp table sampled as
select doc_key, doc_id, author, n_sentences
from _store.documents
where corpus_key = $corpus_key and doc_key <= $last_doc_key
    and author in (select unnest($authors::varchar[]))
qualify row_number() over (partition by author order by md5(doc_id)) <= $n_documents;

create or replace temp table on_trial as
select doc_key, position, author, text, space_after, tokens, terms
from _store.sentences
semi join sampled using (doc_key)
qualify sum(n_tokens) over (partition by doc_key order by position) - n_tokens < $n_tokens;

create or replace temp table asked as
with orders as (
    select unnest(range(min_n, max_n + 1)) as n from _store.level_sets where level_set = $level_set
),
split as (
    select author, string_split(terms, ' ') as words from on_trial
)
select distinct author, ngram
from (select author, unnest(ngrams_of(words, n)) as ngram from split, orders)
where $selector = 'tfidf'
union
select author, ngram from _store.spans semi join sampled using (doc_key) where level_set = $level_set;
