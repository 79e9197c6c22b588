-- The sentences that hold an n-gram, whoever wrote them.
create or replace temp table uses as
with holders as (
    select author, doc_key, doc_id, position, text, string_split(terms, ' ') as words
    from _store.sentences
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
        and contains(' ' || terms || ' ', ' ' || $ngram || ' ')
)
select * exclude (words), len(list_filter(ngrams_of(words, $n), lambda one: one = $ngram)) as n_uses
from holders;

create or replace temp table asked as select distinct author, $ngram as ngram from uses;

select count(*) as n_sentences from uses;
