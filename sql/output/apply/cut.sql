create table judged as
select * exclude (terms) replace (coalesce(is_removed, false) as is_removed)
from on_trial
left join verdicts using (doc_key, position);

copy (
    select doc_id, author, position, start_char, end_char, text, ngram, level, override
    from judged
    where is_removed
) to $reasons (format parquet, compression lz4);

-- Each side is the text with the other side's sentences cut out, as in an export.
copy (
    with sides as (
        select
            doc_key as doc,
            string_agg(if(is_removed, '', text) || space_after, '' order by position) as kept,
            string_agg(if(is_removed, text, '') || space_after, '' order by position) as removed,
            count(*) filter (not is_removed) as n_kept,
            count(*) filter (is_removed) as n_removed,
            sum(if(is_removed, n_tokens, 0))::bigint as n_removed_tokens
        from judged
        group by doc_key
    )
    select
        doc_id, author,
        if(n_kept = 0, '', space_before || kept) as text,
        if(n_removed = 0, '', space_before || removed) as removed_text,
        n_kept, n_removed, n_tokens, n_removed_tokens,
        if($is_chunked, json_merge_patch(metadata, json_object('work', work)), metadata) as metadata
    from new_documents
    join sides using (doc)
    order by doc
) to $documents (format parquet, compression lz4);
