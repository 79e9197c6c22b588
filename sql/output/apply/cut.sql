create view finished as
select
    on_trial.*, removed.* exclude (doc_key, position), removed.doc_key is not null as is_removed,
    masked.text as kept_text, masked.n_tokens as n_cut, is_removed and kept_text is null as is_gone
from on_trial
left join removed using (doc_key, position)
left join masked using (doc_key, position);

-- The text that is left, as in an export.
copy (
    with remains as (
        select
            doc_key as doc,
            rebuilt_text(space_before, coalesce(kept_text, text), space_after, position, not is_gone)
                as kept,
            count(*) filter (not is_gone) as n_kept,
            count(*) filter (is_gone) as n_removed,
            sum(if(is_gone, n_tokens, 0))::bigint as n_removed_tokens,
            count(n_cut) as n_masked,
            coalesce(sum(n_cut), 0)::bigint as n_masked_tokens
        from finished
        join (select doc as doc_key, space_before from new_documents) using (doc_key)
        group by doc_key
    )
    select
        doc_id, nullif(author, '') as author, kept as text, n_kept, n_removed, n_tokens, n_removed_tokens,
        n_masked, n_masked_tokens,
        without_copies(
            if($chunk_tokens is not null, json_merge_patch(metadata, json_object('work', work)), metadata),
            new_documents.text, kept
        ) as metadata
    from new_documents
    join remains using (doc)
    order by doc
) to $documents (format parquet, compression lz4);
