-- How often each author of a bucket uses each n-gram (tf), and how many authors use it (df).
create table counts as
with uses as materialized (
    select ngram_id, author_id, count(*)::integer as tf
    from occurrences
    group by ngram_id, author_id
),
users as (
    select ngram_id, count(*)::integer as df
    from uses
    group by ngram_id
)
select ngram_id, author_id, tf, df
from uses
join users using (ngram_id);
