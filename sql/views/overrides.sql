create or replace macro overrides_of(run_name) as table
with effects as (
    select
        override,
        count(*) as n_sentences,
        count(*) filter (is_removed != was_removed) as n_changed
    from run_of(run_name)
    join _store.overruled using (run_key)
    group by override
)
select
    run, corpus, override, action, author, typed as ngram, match, doc_id, position, note,
    coalesce(n_sentences, 0) as n_sentences,
    coalesce(n_changed, 0) as n_changed
from run_of(run_name)
join _store.overrides using (run_key)
left join effects using (override)
union all by name from _store.refuse_unknown(run_name)
order by override;

create or replace view overrides as select * from overrides_of(latest_run());
