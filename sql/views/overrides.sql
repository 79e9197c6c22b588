create or replace macro _store.overrides_of(run_name) as table
with effects as (
    select
        run_key, override,
        count(*) as n_sentences,
        count(*) filter (is_removed != was_removed) as n_changed
    from run_of(run_name)
    join _store.overruled using (run_key)
    group by run_key, override
)
select
    run, corpus, override, action, author, typed as ngram, match, doc_id, position, note,
    coalesce(n_sentences, 0) as n_sentences,
    coalesce(n_changed, 0) as n_changed
from run_of(run_name)
join _store.overrides using (run_key)
left join effects using (run_key, override)
union all by name from _store.refuse_unknown(run_name)
order by override;

create or replace view overrides as select * from _store.overrides_of(latest_run());
