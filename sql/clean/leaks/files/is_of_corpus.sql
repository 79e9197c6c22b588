-- Whether a file is a cleaning of the whole corpus. Ids may be lost or reused, so the text decides:
-- a cleaned document's longest words stand together in one of its author's stored documents.
with drawn as (
    select rowid as doc, author, text from filed where file = $file order by md5(text) limit 100
),
longest as (
    select doc, author, max_by(word, (length(word), word), 8) as words
    from (select distinct doc, author, unnest(regexp_extract_all(lower(text), '\pL{1,24}')) as word from drawn)
    group by all
),
traced as (
    select count(distinct doc) as n_traced
    from longest
    join (select author, lower(text) as text from _store.documents where corpus_key = $corpus_key) using (author)
    where len([word for word in words if contains(text, word)]) >= 0.75 * len(words)
)
select
    n_traced >= 0.9 * (select count(*) from longest)
    and (select count(*) from filed where file = $file) between 0.8 * n_documents and n_documents
        as is_of_corpus
from traced, _store.corpora
where corpus_key = $corpus_key;
