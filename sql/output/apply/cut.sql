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
            rebuilt_text(space_before, text, space_after, position, not is_removed) as text,
            rebuilt_text(space_before, text, space_after, position, is_removed) as removed_text,
            count(*) filter (not is_removed) as n_kept,
            count(*) filter (is_removed) as n_removed,
            sum(if(is_removed, n_tokens, 0))::bigint as n_removed_tokens
        from judged
        join (select doc as doc_key, space_before from new_documents) using (doc_key)
        group by doc_key
    )
    select
        doc_id, author, text, removed_text, n_kept, n_removed, n_tokens, n_removed_tokens,
        if($chunk_tokens is not null, json_merge_patch(metadata, json_object('work', work)), metadata) as metadata
    from new_documents
    join sides using (doc)
    order by doc
) to $documents (format parquet, compression lz4);
