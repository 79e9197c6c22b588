-- The longest documents that lost every sentence, each with the reason that took most of its tokens.
with losses as (
    select doc_key, count(*) as n_removed
    from _store.removals
    where run_key = $run_key
    group by doc_key
),
longest as materialized (
    select doc_key, doc_id, author, n_sentences, n_tokens
    from _store.documents
    join losses using (doc_key)
    where n_removed = n_sentences
    order by n_tokens desc, doc_id
    limit $top
),
reasons as (
    select
        doc_key, ngram, sum(n_tokens) as n_taken,
        if(override is null, coalesce(set_aside.reason, 'black n-gram'), 'override') as reason
    from _store.removals
    semi join longest using (doc_key)
    left join (from _store.set_aside where level_set = $level_set) as set_aside using (doc_key, position)
    left join _store.overruled using (run_key, doc_key, position)
    where run_key = $run_key
    group by all
)
select doc_id, author, n_sentences, n_tokens, reason, ngram
from longest
join reasons using (doc_key)
qualify row_number() over (partition by doc_key order by n_taken desc, reason, ngram) = 1
order by n_tokens desc, doc_id;
