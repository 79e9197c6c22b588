-- The stored spans in the sentences `on_trial` that the `rules` make black.
create or replace temp table spotted as
select doc_key, position, author, start, spans.n, ngram, level
from _store.spans
semi join on_trial using (doc_key, position)
join (from rules where override is null) using (author, ngram)
where level_set = $level_set
    and doc_key between (select min(doc_key) from on_trial) and (select max(doc_key) from on_trial);
