-- No part of any author's name is common, so that it goes from every text alike. One that is not
-- ordinary goes in lower case too.
create or replace temp table vocabulary as
with names as (
    select word, bool_or(is_surname) as is_surname from name_words group by word
),
-- The calendar's words are common, however small the corpus.
days as (
    select distinct unnest($calendar) as word, true as is_day
)
select
    word,
    coalesce(is_ordinary and is_surname is not true, false) as is_ordinary,
    coalesce(n_lower >= 10 * greatest(n_inner, 1) and is_surname is null, false) as is_usual,
    coalesce((is_common or is_day) and is_surname is null, false) as is_common,
    is_surname is not null as is_name,
    coalesce(is_surname, false) as is_surname
from words
full join names using (word)
full join days using (word)
where is_ordinary or is_common or is_day or n_inner > 0 or is_surname is not null;

-- A name that recurs in an author's documents would go anyway. As a clue it has a rank of its own.
insert into chosen by name
select
    1 as round, 'name' as kind, author_id, key, word as phrase, uses.n_marked as n_own,
    uses.n_marked / n_written as coverage,
    (words.n_marked - uses.n_marked) / greatest(n_in_all - n_written, 1) as other_coverage,
    $round_ranks + rank_of(
        uses.n_marked / n_written, (words.n_marked - uses.n_marked) / greatest(n_in_all - n_written, 1)
    ) as rank
from uses
join words using (word)
semi join (from vocabulary where not is_common and not is_name) using (word)
where not list_contains($stop_words, word) and words.n_inner > 0
    and uses.n_marked >= greatest(4, 0.05 * n_written);

-- Every author's name is a clue, whether or not their label occurs whole.
insert into chosen by name
select 1 as round, 'name' as kind, author_id, author as phrase, 0 as rank from authors;

drop table uses;
from vocabulary;
