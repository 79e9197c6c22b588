-- An n-gram is black if its level is within the cut-off; under the bucket scope, in any bucket.
insert into _store.black_ngrams
with cuts as materialized (
    select bucket, author, level as cutoff from _store.cutoffs where run_key = $run_key
),
black_in_a_bucket as (
    select weights.author, ngram
    from _store.weights
    join cuts using (bucket)
    where level_set = $level_set and $scope = 'bucket' and level <= cutoff
)
select $run_key, author, n, ngram, tfidf, level, n_sentences, kind
from _store.ngram_levels
left join cuts using (author)
where level_set = $level_set
    and level <= (select max(cutoff) from cuts)
    and case $scope
        when 'corpus' then true
        when 'author' then level <= cutoff
        when 'bucket' then (author, ngram) in (from black_in_a_bucket)
    end
order by author, level, n, ngram;
