create or replace view models as
select * exclude (identity)
from _store.models
order by created_at, model;
