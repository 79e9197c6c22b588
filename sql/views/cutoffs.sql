create or replace macro _store.cutoffs_of(run_name) as table
select run, corpus, bucket, author, level
from run_of(run_name)
join _store.cutoffs using (run_key)
union all by name from _store.refuse_unknown(run_name);

create or replace view cutoffs as select * from _store.cutoffs_of(latest_run());
