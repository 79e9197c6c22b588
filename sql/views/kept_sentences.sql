create or replace macro _store.kept_sentences_of(run_name) as table
select
    run, corpus, sentences.author, sentences.doc_id, sentences.position, start_char, end_char,
    coalesce(kept_text, text) as text,
    override, note,
    kept_text is not null as masked
from run_of(run_name)
join _store.sentences using (corpus_key)
anti join _store.removals using (run_key, author, doc_key, position)
left join _store.masks using (run_key, author, doc_key, position)
left join _store.overruled using (run_key, doc_key, position)
left join _store.overrides using (run_key, override)
where doc_key <= last_doc_key
union all by name from _store.refuse_unknown(run_name);

create or replace view kept_sentences as select * from _store.kept_sentences_of(latest_run());
