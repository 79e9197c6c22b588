-- The table `hits` of runs/overrides/hits, for one document of a run without overrides. Planning
-- those queries takes longer than all the rest of the lookup.
create or replace temp table hits as
with black as materialized (
    select ngram, level from _store.black_ngrams where run_key = $run_key and author = $author
),
spelled as (
    select position, n, ngrams_of(string_split(terms, ' '), n) as ngrams
    from on_trial, range($min_n, $max_n + 1) as orders (n)
    where $selector = 'tfidf'
),
held as (
    select position, n, unnest(ngrams) as ngram, unnest(range(len(ngrams))) as start from spelled
    union all
    select position, n, ngram, start
    from _store.spans
    where level_set = $level_set and doc_key = $doc_key
)
select *, null::integer as disarmed_by from held join black using (ngram);
