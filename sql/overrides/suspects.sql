-- The only sentences whose verdict overrides can change: those they name, or hold their n-grams.
create or replace temp table named as
select doc_key, position, action, override
from _store.overrides
join _store.documents using (doc_id)
where run_key = $run_key and corpus_key = $corpus_key;

create or replace temp table holders as
with ruled as materialized (
    select author, n, ngram from rules where override is not null
),
held as (
    select doc_key, position, author, unnest(ngrams_of(string_split(terms, ' '), n)) as ngram
    from _store.sentences
    join (select distinct author, n from ruled) using (author)
    where corpus_key = $corpus_key
)
select distinct doc_key, position, author, ngram
from held
semi join ruled using (author, ngram);

create or replace temp table on_trial as
select doc_key, position, author, n_tokens, terms
from _store.sentences
semi join (select doc_key, position from holders union all select doc_key, position from named)
    using (doc_key, position);
