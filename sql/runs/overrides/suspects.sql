-- The only sentences whose verdict overrides can change: those they name, or hold their n-grams.
create or replace temp table named as
select doc_key, position, action, override
from _store.overrides
join _store.documents using (doc_id)
where run_key = $run_key and corpus_key = $corpus_key;

create or replace temp table holders as
select distinct doc_key, position, author, ngram
from (
    select doc_key, position, author, visible(terms) as shown, unnest(string_split(shown, ' ')) as anchor
    from _store.sentences
    where corpus_key = $corpus_key
)
join rules using (author, anchor)
where contains(' ' || shown || ' ', ' ' || visible(ngram) || ' ');

create or replace temp table on_trial as
select doc_key, position, author, n_tokens, terms
from _store.sentences
semi join (select doc_key, position from holders union all select doc_key, position from named)
    using (doc_key, position);
