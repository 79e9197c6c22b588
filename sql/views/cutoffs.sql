create or replace macro cutoffs_of(run_name) as table
select run, corpus, bucket, author, level
from run_of(run_name)
join _store.cutoffs using (run_key);

create or replace view cutoffs as select * from cutoffs_of(latest_run());
