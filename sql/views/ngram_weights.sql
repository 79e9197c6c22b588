create or replace macro _store.ngram_weights_of(run_name) as table
select run, corpus, bucket, author, n, ngram, tf, df, tfidf, level
from run_of(run_name)
join _store.weights using (level_set)
union all by name from _store.refuse_unknown(run_name);

create or replace view ngram_weights as select * from _store.ngram_weights_of(latest_run());
