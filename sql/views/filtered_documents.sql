create or replace macro _store.filtered_documents_of(run_name) as table
select
    run, corpus, author, doc_id,
    rebuilt_text(
        space_before, coalesce(kept_text, sentences.text), space_after, position,
        removals.n_tokens is null
    ) as text,
    count(*) - count(removals.n_tokens) as n_kept,
    count(removals.n_tokens) as n_removed
from run_of(run_name)
join _store.sentences using (corpus_key)
join _store.documents using (corpus_key, author, doc_id, doc_key)
left join _store.removals using (run_key, author, doc_key, position)
left join _store.masks using (run_key, author, doc_key, position)
where doc_key <= last_doc_key
group by run, corpus, author, doc_id, doc_key
union all by name from _store.refuse_unknown(run_name);

create or replace view filtered_documents as select * from _store.filtered_documents_of(latest_run());
