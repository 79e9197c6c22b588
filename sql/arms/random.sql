-- The control: from each author, as many sentences of each length as the filter took.
create or replace temp table cuts as
with verdicts as (
    select
        author, doc_id, doc_key, position,
        floor(log(1.25, sentences.n_tokens)) as length_band,  -- each is a quarter longer than the last
        removals.n_tokens is not null as is_removed
    from _store.sentences
    left join (from _store.removals where run_key = $run_key) as removals
        using (author, doc_key, position)
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
)
select doc_key, position
from verdicts
window alike as (partition by author, length_band)
qualify
    row_number() over (alike order by md5_number(concat_ws(':', $seed, position, doc_id)))
    <= count(*) filter (is_removed) over alike
order by doc_key;
