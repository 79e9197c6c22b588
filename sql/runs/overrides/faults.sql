-- The first override that cannot be followed, and why.
with known as materialized (
    select author, doc_id, n_sentences from _store.documents where corpus_key = $corpus_key
),
targets as (
    select override, action, author, unnest(spellings) as ngram, null as doc_id, null as position
    from given
    where ngram is not null
    union all
    select override, action, null, null, doc_id, position from given where ngram is null
),
faults as (
    select override, 'author' as kind, null::integer as detail
    from given
    where author not in (select author from known)
    union all
    select override, if(n_sentences is null, 'document', 'position'), n_sentences - 1
    from given
    left join known
        on known.doc_id = given.doc_id and known.author = coalesce(given.author, known.author)
    where position >= coalesce(n_sentences, 0)
    union all
    select override, 'length', null from given where len(string_split(ngram, ' ')) > $most_tokens
    union all
    select arg_max(override, action), 'contradiction', arg_min(override, action)
    from targets
    group by author, ngram, doc_id, position
    having count(distinct action) > 1
)
from faults order by override, kind limit 1;
