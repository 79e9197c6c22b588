create or replace macro _store.masked_sentences_of(run_name) as table
select
    run, corpus, masks.author, doc_id, masks.position, start_char, end_char, text, kept_text, spans,
    ngram, level
from run_of(run_name)
join _store.masks using (run_key)
join _store.sentences using (author, doc_key, position)
union all by name from _store.refuse_unknown(run_name);

create or replace view masked_sentences as select * from _store.masked_sentences_of(latest_run());
