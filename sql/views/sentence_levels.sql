create or replace macro _store.sentence_levels_of(run_name) as table
select run, corpus, documents.author, doc_id, position, levels.n_tokens, ngram, level
from run_of(run_name)
join _store.sentence_levels as levels using (level_set)
join _store.documents using (doc_key)
union all by name from _store.refuse_unknown(run_name);

create or replace view sentence_levels as select * from _store.sentence_levels_of(latest_run());
