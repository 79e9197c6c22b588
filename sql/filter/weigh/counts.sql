-- How often each author of a bucket uses each n-gram (tf), and how many authors use it (df).
create view counts as
select ngram_id, use.author_id, len(use.sentence_ids)::integer as tf, df, use.sentence_ids
from (select ngram_id, len(uses)::integer as df, unnest(uses) as use from ngram_index);
