-- Store the plan, and what the tasks wrote. Names are looked up in a list, because a join would
-- lose the order by author that lets later queries skip most rows.
insert into _store.placements
select $level_set, bucket, doc_key, first_position, last_position from placements;

insert into _store.bucket_authors
select $level_set, bucket, $names[author_id], n_sentences, size, undersized, balanced from shares;

insert into _store.pruned_documents
select $level_set, unnest($pruned::bigint[]);

insert into _store.weights
select $level_set, bucket, $names[author_id], n, ngram, tf, df, tfidf, level
from read_parquet($weights, hive_partitioning = false);

insert into _store.ngram_levels
select $level_set, $names[author_id], n, ngram, tfidf, level, n_sentences
from read_parquet($ngram_levels, hive_partitioning = false);

insert into _store.sentence_levels
select $level_set, $names[author_id], doc_key, position, n_tokens, ngram, level
from read_parquet($sentence_levels, hive_partitioning = false);
