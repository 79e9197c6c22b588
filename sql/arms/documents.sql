-- A range of documents with the cuts made. Those with no sentence left are left out.
create or replace temp table exported as
with cut as (
    select doc_key, position, true as is_cut from cuts where doc_key between $first and $last
),
remains as (
    select
        doc_key,
        string_agg(if(is_cut, space_after, text || space_after), '' order by position) as text,
        sum(n_tokens) filter (is_cut is null) as n_tokens
    from _store.sentences
    left join cut using (doc_key, position)
    where corpus_key = $corpus_key and doc_key between $first and $last
    group by doc_key
)
select doc_id, author, space_before || remains.text as text, metadata, remains.n_tokens
from _store.documents
join remains using (doc_key)
where doc_key between $first and $last and remains.n_tokens is not null
order by doc_key;
