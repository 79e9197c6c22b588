copy batched to $folder (format parquet, compression uncompressed, partition_by (batch));
