create or replace macro removed_sentences_of(run_name) as table
select run, corpus, author, doc_id, position, start_char, end_char, text, ngram, level
from run_of(run_name)
join _store.removals using (run_key)
join _store.sentences using (author, doc_key, position);

create or replace view removed_sentences as select * from removed_sentences_of(latest_run());
