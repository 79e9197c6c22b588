-- The candidates of their own author that sentences hold.
create table hits as
with orders as (
    select author_id, doc_key, position, n_tokens, string_split(terms, ' ') as terms, unnest($orders) as n
    from read_parquet($sentences, hive_partitioning = false)
),
held as (
    select author_id, doc_key, position, n_tokens, unnest(ngrams_of(terms, n)) as ngram
    from orders
)
select distinct doc_key, position, n_tokens, precedence
from held
join candidates using (author_id, ngram);
