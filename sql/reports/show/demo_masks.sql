-- A short masked sentence for the most revealing n-gram of each of a few authors.
select author, ngram, text, kept_text
from masked_sentences
where author in (select unnest($authors))
qualify row_number() over (partition by author order by level, abs(len(text) - 90), text) = 1
order by list_position($authors, author);
