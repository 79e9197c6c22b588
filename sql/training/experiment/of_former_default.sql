-- Experiments have recorded the default encoder since it changed.
select experiment, corpus
from _store.experiments
where encoder = $encoder and coalesce(settings ->> 'default_encoder', encoder) = encoder
order by recency;
