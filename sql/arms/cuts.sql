-- The sentences that an arm cuts out.
create or replace temp table cuts as
with verdicts as (
    select
        author, doc_id, doc_key, position,
        floor(log(1.25, sentences.n_tokens)) as length_band,
        removals.n_tokens is not null as is_removed
    from _store.sentences
    left join (from _store.removals where run_key = $run_key) as removals
        using (author, doc_key, position)
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
),
-- The control: from each author, as many sentences of each length as the filter took.
drawn as (
    select doc_key, position
    from verdicts
    where $arm = 'random'
    window alike as (partition by author, length_band)
    qualify
        row_number() over (alike order by md5_number(concat_ws(':', $seed, position, doc_id)))
        <= count(*) filter (is_removed) over alike
)
select doc_key, position from _store.removals where run_key = $run_key and $arm = 'filtered'
union all
select doc_key, position from verdicts where not is_removed and $arm = 'removed'
union all
from drawn
order by doc_key;
