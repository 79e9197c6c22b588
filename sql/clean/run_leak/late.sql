-- The sampled sentences that the cleaner's last round has struck.
create or replace temp table tried as
select doc_key, sampled.*
from _store.documents
join sampled using (doc_id)
where corpus_key = $corpus_key and coalesce(panel < $n_panels, true);

create or replace temp table on_trial as
with late as (
    select doc_key, position
    from _store.spans
    join _store.ngram_levels using (level_set, author, ngram)
    join _store.level_sets using (level_set)
    semi join tried using (doc_key)
    where level_set = $level_set and level > rare_level
)
select doc_key, position, author, terms, text, spaced_tokens, ngram, level
from _store.sentences
semi join late using (doc_key, position)
join (from _store.struck($run_key) where ngram is not null) using (author, doc_key, position)
where corpus_key = $corpus_key;

select distinct author from on_trial;
