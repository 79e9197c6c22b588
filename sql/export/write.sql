-- $structure gives the other columns their types back. It lists doc_id so as never to be empty.
copy (
    select doc_id, author, text, other.* exclude (doc_id)
    from (select *, json_transform(metadata, $structure) as other from exported)
) to $path (format $format);

select count(*) as n_documents, coalesce(sum(n_tokens), 0) as n_tokens from exported;
