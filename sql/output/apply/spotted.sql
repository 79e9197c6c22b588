-- Of the spans `found`, those that are black by their strongest clue, or by their own name.
create table spotted as
select doc as doc_key, position, author, start, found.n, ngram, coalesce(rules.level, ranks.level) as level
from found
join (select distinct author_id, author, rank, level, is_black from clues) as ranks using (author_id, rank)
left join (from rules where override is null) as rules using (author, ngram)
where is_black or rules.level is not null;
