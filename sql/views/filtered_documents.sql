create or replace macro filtered_documents_of(run_name) as table
with remains as (
    select
        run, corpus, author, doc_id, doc_key,
        string_agg(
            case when removals.n_tokens is null then text else '' end || space_after, ''
            order by position
        ) as text,
        count(*) - count(removals.n_tokens) as n_kept,
        count(removals.n_tokens) as n_removed
    from run_of(run_name)
    join _store.sentences using (corpus_key)
    left join _store.removals using (run_key, author, doc_key, position)
    where doc_key <= last_doc_key
    group by all
)
select
    run, corpus, author, doc_id,
    case when n_kept = 0 then '' else space_before || remains.text end as text,
    n_kept, n_removed
from remains
join _store.documents using (author, doc_id, doc_key);

create or replace view filtered_documents as select * from filtered_documents_of(latest_run());
