-- Furniture and near-copies go whole unless an override rules on them, and so does a sentence that one names.
create table removed as
select
    doc_key, position, ngram, level, override,
    if(override is null, aside.reason, null) as set_aside_as
from verdicts
full join aside using (doc_key, position)
where set_aside_as is not null or verdicts.is_removed;

select doc_key, position, text, spaced_tokens, spans
from on_trial
join removed using (doc_key, position)
join hit_spans using (doc_key, position)
where $cut = 'span' and ngram is not null and set_aside_as is null;
