with words as (
    select unnest(regexp_extract_all(text, $word)) as word
    from _store.documents
    where corpus_key = $corpus_key
)
select word, count(*) as uses
from words
group by word;
