-- The sentences of a range of documents that go for an n-gram, and may lose only its span.
create or replace temp table on_trial as
select doc_key, position, author, terms, text, spaced_tokens, ngram, level
from _store.sentences
join (
    from _store.removals
    where run_key = $run_key and doc_key between $first and $last and ngram is not null
) using (author, doc_key, position)
where corpus_key = $corpus_key and doc_key between $first and $last;
