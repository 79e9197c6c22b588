-- Put the `verdicts` in the place of the cut-off's.
insert into _store.overruled
select $run_key, doc_key, position, override, is_removed, removals.n_tokens is not null
from verdicts
left join (from _store.removals where run_key = $run_key) as removals using (doc_key, position)
where override is not null;

delete from _store.removals
using verdicts
where run_key = $run_key
    and removals.doc_key = verdicts.doc_key
    and removals.position = verdicts.position;

insert into _store.removals
select $run_key, author, doc_key, position, n_tokens, ngram, level
from verdicts
join on_trial using (doc_key, position)
where is_removed
order by doc_key, position;

-- A kept n-gram is black no longer. Under `overlap`, nor is any that has it inside.
delete from _store.black_ngrams as black
using rules
where run_key = $run_key
    and rules.author = black.author
    and rules.override is not null
    and (
        rules.ngram = black.ngram
        or rules.action = 'keep' and rules.match = 'overlap'
        and contains(' ' || black.ngram || ' ', ' ' || rules.ngram || ' ')
    );

insert into _store.black_ngrams
with reach as (
    select author, ngram, count(*) as n_sentences from holders group by all
)
select $run_key, author, rules.n, ngram, tfidf, rules.level, reach.n_sentences, 'override'
from rules
join reach using (author, ngram)
left join (from _store.ngram_levels where level_set = $level_set) using (author, ngram)
where action = 'remove' and override is not null;
