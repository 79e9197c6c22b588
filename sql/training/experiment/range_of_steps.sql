select min(steps) as fewest, max(steps) as most
from _store.models
where list_contains($models, model);
