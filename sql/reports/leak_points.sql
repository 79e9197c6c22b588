-- What `leaks` last measured of this corpus.
select version, ten_phrases as leak, tokens_kept as kept
from _store.leaks
join _store.level_sets using (fingerprint)
where level_set = $level_set and corpus = $corpus and ten_phrases is not null and kept is not null
order by place, version;
