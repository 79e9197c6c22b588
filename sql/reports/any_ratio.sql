-- Make `rules` of all the n-grams `asked` about, whatever ratio turns them black.
delete from rules where override is null;

insert into rules by name
select author, if($selector = 'tfidf', n, null) as n, ngram, level, 'remove' as action
from _store.ngram_levels
semi join asked using (author, ngram)
where level_set = $level_set;
