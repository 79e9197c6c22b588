-- A rank's level is the share of the corpus's sentences that hold a span of that rank or a lower.
create or replace temp table found as
with own as (
    select author_id, key as clue from chosen union select author_id, key from name_words
)
select
    * exclude (clue, is_own) replace (
        min(rank) over (partition by author_id, ngram) as rank,
        if(clue is null or is_own, kind, 'borrowed') as kind
    )
from read_parquet($spans, hive_partitioning = false)
join (select author_id, author from authors) using (author_id)
left join (select *, true as is_own from own) using (author_id, clue);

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
    values (0, 0), ($rare_rank, 0)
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

insert into _store.ngram_levels (level_set, author, n, ngram, tfidf, level, n_sentences, kind)
select
    $level_set, author, least(len(string_split(ngram, ' ')), 127), ngram, null, level,
    count(distinct (doc, position)), arg_min(kind, (kind = 'borrowed', kind))
from found
join rank_levels using (rank)
group by author, ngram, level
order by author, level, ngram;

insert into _store.clues
select $level_set, author, round, kind, phrase, n_own, coverage, other_coverage, rank, level
from chosen
join authors using (author_id)
join rank_levels using (rank)
union all
select $level_set, author, 1, kind, ngram, null, null, null, 0, level
from _store.ngram_levels
where level_set = $level_set and kind = 'address' and n_sentences > 1
order by author, rank, phrase;

insert into _store.vocabularies select $level_set, * from vocabulary order by word;

update _store.level_sets
set rare_level = (select level from rank_levels where rank = $rare_rank)
where level_set = $level_set;

drop table found;
drop table strongest;
