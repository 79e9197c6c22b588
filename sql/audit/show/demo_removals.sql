-- A short removed sentence for the most revealing n-gram of each of a few authors.
with reasons as (
    select author, ngram, min(level) as level, arg_min(text, (abs(len(text) - 90), text)) as sentence
    from removed_sentences
    where author in (select unnest($authors))
    group by author, ngram
)
select author, ngram, sentence
from reasons
qualify row_number() over (partition by author order by level, ngram) = 1
order by list_position($authors, author), level, ngram;
