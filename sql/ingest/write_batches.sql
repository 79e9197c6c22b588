copy (
    select batch, doc_id, author, text, metadata::varchar as metadata, source_id, source_hash
    from batched
    join incoming on incoming.rowid = incoming_row
) to $folder (format parquet, compression uncompressed, partition_by (batch));
