create or replace macro kept_sentences_of(run_name) as table
select run, corpus, author, doc_id, position, start_char, end_char, text
from run_of(run_name)
join _store.sentences using (corpus_key)
anti join _store.removals using (run_key, author, doc_key, position)
where doc_key <= last_doc_key;

create or replace view kept_sentences as select * from kept_sentences_of(latest_run());
