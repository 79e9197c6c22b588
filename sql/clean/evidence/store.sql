-- A rank's level is the share of the corpus's sentences that hold a span of that rank or a lower.
create or replace temp table found as
select * replace (min(rank) over (partition by author_id, ngram) as rank)
from read_parquet($spans, hive_partitioning = false)
join (select author_id, author from authors) using (author_id);

create or replace temp table strongest as
select author, doc, position, n_tokens, min(rank) as rank, arg_min(ngram, (rank, start, ngram)) as ngram
from found
group by all;

create or replace temp table rank_levels as
with steps as (
    select rank, count(*) as n_struck from strongest group by rank
    union all
    select distinct rank, 0 from chosen
    union all
    select 0, 0
)
select
    rank,
    sum(sum(n_struck)) over (order by rank)
        / (select n_sentences from _store.level_sets where level_set = $level_set) as level
from steps
group by rank;

insert into _store.spans
select $level_set, author, doc, position, start, n, ngram from found order by doc, position, start, n;

insert into _store.sentence_levels
select $level_set, author, doc, position, n_tokens, ngram, level
from strongest
join rank_levels using (rank)
order by doc, position;

insert into _store.ngram_levels (level_set, author, n, ngram, tfidf, level, n_sentences)
select
    $level_set, author, least(len(string_split(ngram, ' ')), 127), ngram, null, level,
    count(distinct (doc, position))
from found
join rank_levels using (rank)
group by author, ngram, level
order by author, level, ngram;

insert into _store.clues
select
    $level_set, author, round, kind, phrase, n_own, n_own / n_written, n_others / n_by_others, rank, level
from chosen
join read_parquet($spellings, hive_partitioning = false) using (round, author_id, key)
join sizes using (author_id)
join authors using (author_id)
join rank_levels using (rank)
order by author, rank, phrase;

-- Every author's name is a clue, whether or not their label occurs whole.
insert into _store.clues by name
select $level_set as level_set, author, 1 as round, 'name' as kind, author as phrase, rank, level
from authors, rank_levels
where rank = 0
    and author not in (select author from _store.clues where level_set = $level_set and kind = 'name');

drop table found;
drop table strongest;
