create or replace macro _store.pruned_documents_of(run_name) as table
select run, corpus, author, doc_id, n_tokens
from run_of(run_name)
join _store.pruned_documents using (level_set)
join _store.documents using (doc_key)
union all by name from _store.refuse_unknown(run_name);

create or replace view pruned_documents as select * from _store.pruned_documents_of(latest_run());
