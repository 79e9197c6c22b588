-- A range of documents without the sentences in `cuts`. Those with none left are left out.
with cut as (
    select doc_key, position, true as is_cut from cuts where doc_key between $first and $last
),
in_range as materialized (
    select doc_key, doc_id, author, space_before, metadata
    from _store.documents
    where doc_key between $first and $last
),
remains as (
    select
        doc_key,
        rebuilt_text(space_before, text, space_after, position, is_cut is null) as text,
        sum(n_tokens) filter (is_cut is null) as n_tokens,
        if(
            $with_tokens,
            string_agg(spaced_tokens, ' ' order by position) filter (is_cut is null),
            null
        ) as spaced_tokens
    from _store.sentences
    join in_range using (doc_key)
    left join cut using (doc_key, position)
    where corpus_key = $corpus_key and doc_key between $first and $last
    group by doc_key
)
select
    doc_id, author, text, string_split(spaced_tokens, ' ') as tokens,
    metadata::varchar as metadata, n_tokens::bigint as n_tokens
from in_range
join remains using (doc_key)
where n_tokens is not null
order by doc_key;
