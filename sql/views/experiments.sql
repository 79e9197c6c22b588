create or replace view experiments as
select
    experiment, corpus, run, encoder,
    settings ->> '$.unseen[*]' as unseen,
    n_seeds, filter_unseen, settings, created_at,
    recency = max(recency) over () as latest
from _store.experiments
order by recency;
