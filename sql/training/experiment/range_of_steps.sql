select
    min(steps) as fewest,
    max(steps) as most,
    count(distinct coalesce(settings ->> 'keep_typography', 'true')) as n_typographies
from _store.models
where list_contains($models, model);
