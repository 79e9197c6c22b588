-- A document that this version has emptied has no text. A run's are tried as if they were new.
select
    sampled.doc, author_id, is_learned, is_held_out, sampled.author, sampled.doc_id,
    if(as_new.doc_id is null, given.text, as_new.text) as text
from sampled
left join judged using (doc_id)
left join given on given.rowid = judged.doc
left join as_new on as_new.doc_id = sampled.doc_id
where panel = $panel
order by sampled.doc;
