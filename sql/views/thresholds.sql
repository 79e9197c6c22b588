create or replace macro thresholds_of(run_name) as table
select
    run, weights.corpus, weights.bucket, n,
    min(tfidf) filter (weights.level <= cutoffs.level) as tfidf
from ngram_weights_of(run_name) as weights
join cutoffs_of(run_name) as cutoffs using (run)
where cutoffs.author is null and coalesce(cutoffs.bucket, weights.bucket) = weights.bucket
group by all
union all by name from _store.refuse_unknown(run_name);

create or replace view thresholds as select * from thresholds_of(latest_run());
