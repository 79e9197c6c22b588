-- A batch of documents without the sentences in `cuts`. Those with none left are left out.
with batch as (
    select doc_key, place from in_order where if($as_stored, stored_batch, batch) = $batch
),
cut as (
    select doc_key, position, true as is_cut from cuts where doc_key between $first and $last
),
edit as (
    from edits where doc_key between $first and $last
),
remains as (
    select
        doc_key,
        rebuilt_text('', coalesce(edited, text), space_after, position, is_cut is null) as text,
        sum(coalesce(len(string_split(edited_tokens, ' ')), n_tokens)) filter (is_cut is null) as n_tokens
    from _store.sentences
    semi join (from batch where doc_key in (select doc_key from cut union select doc_key from edit))
        using (doc_key)
    left join cut using (doc_key, position)
    left join edit using (doc_key, position)
    where corpus_key = $corpus_key and doc_key between $first and $last
    group by doc_key
),
tokenized as (
    select
        doc_key,
        string_split(string_agg(coalesce(edited_tokens, spaced_tokens), ' ' order by position), ' ')
            as tokens
    from _store.sentences
    semi join batch using (doc_key)
    anti join cut using (doc_key, position)
    left join edit using (doc_key, position)
    where $with_tokens and corpus_key = $corpus_key and doc_key between $first and $last
    group by doc_key
),
left_over as (
    select
        doc_key, doc_id, author, metadata, place, documents.text as raw,
        coalesce(space_before || remains.text, raw) as text,
        if(remains.text is null, documents.n_tokens, remains.n_tokens)::bigint as n_tokens
    from _store.documents
    join batch using (doc_key)
    left join remains using (doc_key)
    where doc_key between $first and $last
)
select
    doc_id, author, text, tokens,
    without_copies(metadata, if($is_raw, null, raw), if($is_rewritten, '', text))::varchar as metadata,
    n_tokens, place
from left_over
left join tokenized using (doc_key)
where n_tokens is not null
order by place;
