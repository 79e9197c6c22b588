create or replace macro _store.clues_of(run_name) as table
select run, corpus, author, round, kind, phrase, n_documents, coverage, other_coverage, level
from run_of(run_name)
join _store.clues using (level_set)
union all by name from _store.refuse_unknown(run_name);

create or replace view clues as select * from _store.clues_of(latest_run());
