select distinct
    author,
    author not in (select author from _store.bucket_authors where level_set = $level_set) as is_unknown
from identified
order by author;
