create or replace macro _store.removed_sentences_of(run_name) as table
select
    run, corpus, removals.author, sentences.doc_id, removals.position, start_char, end_char, text,
    removals.ngram, level,
    case when override is null then coalesce(reason, 'black n-gram') else 'override' end as reason,
    override, note
from run_of(run_name)
join _store.removals using (run_key)
join _store.sentences using (author, doc_key, position)
left join _store.set_aside using (level_set, doc_key, position)
left join _store.overruled using (run_key, doc_key, position)
left join _store.overrides using (run_key, override)
union all by name from _store.refuse_unknown(run_name);

create or replace view removed_sentences as select * from _store.removed_sentences_of(latest_run());
