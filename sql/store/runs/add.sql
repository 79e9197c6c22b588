-- Record a run whose verdicts are stored, as the latest.
insert into _store.runs by name
with losses as (
    select doc_key, count(*) as n_removed, sum(n_tokens) as n_removed_tokens
    from _store.removals
    where run_key = $run_key
    group by doc_key
)
select
    $run_key as run_key,
    $name as name,
    (select coalesce(max(recency), 0) + 1 from _store.runs) as recency,
    $level_set as level_set,
    (select count(*) from _store.black_ngrams where run_key = $run_key and kind is distinct from 'borrowed') as n_black_ngrams,
    coalesce(sum(n_removed), 0) as n_removed,
    coalesce(sum(n_removed_tokens), 0) as n_removed_tokens,
    count(*) filter (n_removed = n_sentences) as n_emptied,
    (select count(*) from _store.masks where run_key = $run_key) as n_masked,
    (select coalesce(sum(n_tokens), 0) from _store.masks where run_key = $run_key) as n_masked_tokens,
    $is_auto as is_auto,
    $leak_aim as leak_aim,
    (select reading from _store.corpora where corpus_key = $corpus_key) as reading,
    $seconds as seconds,
    $created_at as created_at,
    unnest($settings)
from losses
join _store.documents using (doc_key);
