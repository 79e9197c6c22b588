-- The first panel's sentences, and as `rules` every n-gram that some cut-off turns black.
create or replace temp table on_trial as
select doc_key, position, author, terms, doc, author_id, text, space_after, spaced_tokens
from _store.sentences
join (from sampled where panel = 0) using (author, doc_id)
where corpus_key = $corpus_key;

insert into rules by name
select author, if($selector = 'tfidf', n, null) as n, ngram, level, 'remove' as action
from _store.ngram_levels
where level_set = $level_set and author in (select author from on_trial);
