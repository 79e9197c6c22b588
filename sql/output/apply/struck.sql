-- Furniture goes whole unless an override rules on it, and so does a sentence that one names.
create table judged as
select
    on_trial.* exclude (terms), ngram, level, override,
    override is null and furniture.position is not null as is_furniture,
    is_furniture or coalesce(verdicts.is_removed, false) as is_removed
from on_trial
left join verdicts using (doc_key, position)
left join furniture using (doc_key, position);

select doc_key, position, text, spaced_tokens, spans
from judged
join hit_spans using (doc_key, position)
where $cut = 'span' and is_removed and ngram is not null and not is_furniture
order by doc_key, position;
