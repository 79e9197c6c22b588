create or replace macro _store.black_ngrams_of(run_name) as table
select run, corpus, author, n, ngram, tfidf, level, n_sentences, kind
from run_of(run_name)
join _store.black_ngrams using (run_key)
where kind is distinct from 'borrowed'  -- another author's give-away, which goes from this one's text too
union all by name from _store.refuse_unknown(run_name);

create or replace view black_ngrams as select * from _store.black_ngrams_of(latest_run());
