-- Every sentence that a run removed or masked, with the number of tokens that it lost.
create or replace macro _store.struck(chosen_run) as table
select author, doc_key, position, n_tokens, ngram, level, true as is_whole
from _store.removals
where run_key = chosen_run
union all
select author, doc_key, position, n_tokens, ngram, level, false
from _store.masks
where run_key = chosen_run;
