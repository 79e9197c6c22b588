select action, author, typed, match, doc_id, position, note
from _store.overrides
where run_key = $run_key
order by override;
