insert into _store.sources
select $corpus_key, unnest($paths::varchar[])
except
from _store.sources;
