-- The candidates of their own author that sentences hold. The occurrences are a stream whose
-- length the planner cannot know, so it must not choose them for the join's hash table.
set disabled_optimizers = 'join_order,build_side_probe_side';

create table hits as
select distinct doc_key, position, n_tokens, candidates.rowid as candidate
from occurrences
join candidates using (author_id, ngram);

set disabled_optimizers = '';
