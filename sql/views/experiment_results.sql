create or replace view experiment_results as
select
    experiment, unseen, arm, ratio,
    nullif(count(distinct seed), 0) as n_seeds,
    avg(value order by seed) filter (metric = 'davies_bouldin') as davies_bouldin,
    avg(value order by seed) filter (metric = 'simrank') as simrank,
    avg(value order by seed) filter (metric = 'accuracy') as accuracy,
    avg(value order by seed) filter (metric = 'tfidf_focus') as tfidf_focus,
    avg(value order by seed) filter (metric = 'tfidf_focus_uniform') as tfidf_focus_uniform,
    avg(value order by seed) filter (metric = 'mrr') as mrr,
    avg(value order by seed) filter (metric = 'recall_at_8') as recall_at_8,
    avg(value order by seed) filter (metric = 'verification_auc') as verification_auc
from experiment_means()
group by experiment, unseen, arm, ratio, set_place, arm_place
order by experiment, set_place, arm_place;
