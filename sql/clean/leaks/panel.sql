-- A document that this version has emptied has no text.
select sampled.doc, author_id, is_learned, sampled.author, sampled.doc_id, text
from sampled
left join judged using (doc_id)
left join given on given.rowid = judged.doc
where panel = $panel
order by sampled.doc;
