select * exclude (retired) rename (corpus as name, corpus_key as key)
from _store.corpora
where not retired
order by corpus;
