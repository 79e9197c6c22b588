-- Boilerplate that many authors share has a low weight, so the filter may well keep it.
-- The view `furniture` also finds the kind that varies in a date or a number.
create or replace macro _store.repeated_sentences_of(run_name) as table
select
    run, corpus,
    min(text) as text,
    terms as ngram,
    count(*) as n_sentences,
    count(distinct doc_key) as n_documents,
    count(distinct author) as n_authors,
    count(removals.n_tokens) as n_removed
from run_of(run_name)
join _store.sentences using (corpus_key)
left join _store.removals using (run_key, author, doc_key, position)
where doc_key <= last_doc_key
group by run, corpus, terms
having count(*) > 1
union all by name from _store.refuse_unknown(run_name);

create or replace view repeated_sentences as select * from _store.repeated_sentences_of(latest_run());
