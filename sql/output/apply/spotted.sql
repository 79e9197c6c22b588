-- Of the spans `found`, those that the cut-off reaches by their rank, or by their own n-gram.
create table spotted as
select doc as doc_key, position, author, start, found.n, ngram, coalesce(rules.level, ranks.level) as level
from found
join (select doc, author from new_documents) using (doc)
join (select rank, min(level) as level, bool_or(is_black) as is_black from clues group by rank) as ranks
    using (rank)
left join (from rules where override is null) as rules using (author, ngram)
where is_black or rules.level is not null;
