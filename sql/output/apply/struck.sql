-- Furniture and near-copies go whole unless an override rules on them, and so does a sentence that one names.
create table judged as
select
    on_trial.* exclude (terms), ngram, level, override,
    if(override is null, aside.reason, null) as set_aside_as,
    set_aside_as is not null or coalesce(verdicts.is_removed, false) as is_removed
from on_trial
left join verdicts using (doc_key, position)
left join aside using (doc_key, position);

select doc_key, position, text, spaced_tokens, spans
from judged
join hit_spans using (doc_key, position)
where $cut = 'span' and is_removed and ngram is not null and set_aside_as is null
order by doc_key, position;
