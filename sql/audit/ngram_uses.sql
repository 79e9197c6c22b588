-- The sentences that hold an n-gram, whoever wrote them.
create or replace temp table uses as
with counted as (
    select
        author, doc_key, doc_id, position, text,
        len(list_filter(ngrams_of(string_split(terms, ' '), $n), lambda one: one = $ngram)) as n_uses
    from _store.sentences
    where corpus_key = $corpus_key and doc_key <= $last_doc_key and contains(terms, $ngram)
)
from counted where n_uses > 0;

create or replace temp table asked as select distinct author, $ngram as ngram from uses;

select count(*) as n_sentences from uses;
