copy (
    select
        doc_id, nullif(author, '') as author, position, start_char, end_char, text, ngram, level, override,
        case
            when not is_gone then 'masked'
            when override is not null then 'override'
            else coalesce(set_aside_as, 'black n-gram')
        end as reason
    from finished
    where is_removed
) to $reasons (format parquet, compression lz4);
