select doc_id, author, text, "group"
from _store.case_texts
where case_name || '/' || role = $name
order by place;
