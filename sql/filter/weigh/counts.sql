-- How many of an author's n-grams of each order they use tf times, and df of the bucket's authors use.
create view counts as
select kind, share, bucket, author_id, n, tf, df, n_ngrams
from kinds
join shares using (share);
