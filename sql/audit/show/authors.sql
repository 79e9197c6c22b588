select distinct author from _store.bucket_authors where level_set = $level_set order by author;
