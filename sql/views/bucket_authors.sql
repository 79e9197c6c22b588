create or replace macro _store.bucket_authors_of(run_name) as table
select run, corpus, bucket, author, n_sentences, n_tokens, undersized, balanced
from run_of(run_name)
join _store.bucket_authors using (level_set)
union all by name from _store.refuse_unknown(run_name);

create or replace view bucket_authors as select * from _store.bucket_authors_of(latest_run());
