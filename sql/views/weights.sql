create or replace view _store.weights as
select level_set, bucket, author, n, ngram, tf, df, in_bucket.tfidf, in_bucket.level
from _store.bucket_weights as in_bucket
join _store.ngram_levels using (level_set, candidate);
