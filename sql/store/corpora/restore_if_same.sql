-- A replacement that changes nothing gives way to the corpus that it replaced, and so to its runs.
create or replace temp table same_corpus as
with contents as (
    select corpus_key, bit_xor(md5_number(json_array(doc_id, metadata))) as other_columns
    from _store.documents
    group by corpus_key
),
described as (
    from _store.corpora join contents using (corpus_key)
)
select min(old.corpus_key) as corpus_key
from described as new
join described as old using (corpus, fingerprint, keep_typography, column_types, other_columns)
where new.corpus_key = $corpus_key;

update _store.corpora
set retired = corpora.corpus_key != same_corpus.corpus_key
from same_corpus
where corpora.corpus_key in (same_corpus.corpus_key, $corpus_key);
