-- The documents that are counted, and the clues that the rounds will fill in.
create or replace temp table counted as
with aside as (
    select doc_key, count(*) as n_sentences from _store.set_aside where level_set = $level_set group by all
)
select
    doc_key, author_id, batch, labels_of(author, metadata) as labels,
    doc_id in (select doc_id from sampled where is_held_out) as is_held_out
from _store.documents
join authors using (author)
anti join aside using (doc_key, n_sentences)
where corpus_key = $corpus_key;

create or replace temp table sizes as
select round, author_id, count(*) as n_written, sum(count(*)) over (partition by round) as n_in_all
from counted, (values (1), (2)) as rounds (round)
where round > 1 or not is_held_out
group by round, author_id;

create or replace temp table chosen (
    round integer, kind varchar, author_id integer, key ubigint, phrase varchar,
    n_own bigint, coverage double, other_coverage double, rank bigint
);

-- A clue is the stronger, the more of its author's documents it covers, and the fewer of the others'.
create or replace temp macro rank_of(coverage, other_coverage) as
1 + round(1e6 * (1 - coverage * coverage / (coverage + 40 * other_coverage)))::bigint;

-- Whether a phrase in `n` of some authors' `size` documents, and in `n_all` of all, is `lift` times as
-- common in theirs, with a log-likelihood ratio of at least `luck` against its being anyone's.
create or replace temp macro stands_out(n, size, n_all, n_in_all, lift, luck) as
n * (n_in_all - size) >= lift * (n_all - n) * size
and n * ln(n / n_all * n_in_all / size)
    + (n_all - n) * ln(greatest(n_all - n, 1) / n_all * n_in_all / greatest(n_in_all - size, 1)) >= luck;
