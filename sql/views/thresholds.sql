create or replace macro _store.thresholds_of(run_name) as table
select
    run, weights.corpus, weights.bucket, n,
    min(tfidf) filter (weights.level <= cutoffs.level) as tfidf
from _store.ngram_weights_of(run_name) as weights
join _store.cutoffs_of(run_name) as cutoffs using (run)
where cutoffs.author is null and coalesce(cutoffs.bucket, weights.bucket) = weights.bucket
group by all
union all by name from _store.refuse_unknown(run_name);

create or replace view thresholds as select * from _store.thresholds_of(latest_run());
