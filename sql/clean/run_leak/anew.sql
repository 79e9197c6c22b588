-- A sentence `on_trial` is judged anew, by the hits that are left.
create or replace temp table anew as
select doc_key, position, if(hit_spans.spans is null, on_trial.text, masked.text) as new_text
from on_trial
left join hit_spans using (doc_key, position)
left join masked using (doc_key, position);
