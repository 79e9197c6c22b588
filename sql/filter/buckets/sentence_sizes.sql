select doc_key, list(n_tokens::bigint order by position) as sizes
from _store.sentences
where doc_key in (select unnest($doc_keys::bigint[]))
group by doc_key;
