select doc, position, author_id, text, space_after, spaced_tokens, reason is not null as is_set_aside
from on_trial
left join (from _store.set_aside where level_set = $level_set) using (doc_key, position)
order by doc, position;
