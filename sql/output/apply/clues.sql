select distinct round, kind, phrase, rank from read_parquet($clues, hive_partitioning = false) where phrase is not null;
