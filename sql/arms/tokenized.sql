-- A range of documents, as text and tokens, without the sentences in `cuts`.
with cut as (
    select doc_key, position, true as is_cut from cuts where doc_key between $first and $last
),
remains as (
    select
        doc_key,
        string_agg(if(is_cut, space_after, text || space_after), '' order by position) as text,
        string_agg(spaced_tokens, ' ' order by position) filter (is_cut is null) as spaced_tokens
    from _store.sentences
    left join cut using (doc_key, position)
    where corpus_key = $corpus_key and doc_key between $first and $last
    group by doc_key
)
select doc_id, author, space_before || remains.text as text, string_split(spaced_tokens, ' ') as tokens
from _store.documents
join remains using (doc_key)
where doc_key between $first and $last and spaced_tokens is not null
order by doc_key;
