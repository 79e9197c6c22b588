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

-- In place of an author's masked spans go more sentences, with about as many tokens.
insert into cuts
with owed as (
    select author, sum(n_tokens) as n_owed from _store.masks where run_key = $run_key group by author
)
select doc_key, position
from _store.sentences
join owed using (author)
anti join cuts using (doc_key, position)
where corpus_key = $corpus_key and doc_key <= $last_doc_key
qualify
    sum(n_tokens) over (partition by author order by md5_number(concat_ws(':', $seed, doc_id, position)))
    - n_tokens / 2 <= n_owed;
