select doc, given.author, text, labels
from given
join (from judged where md5_number(doc_id) % $n_batches = $batch) on given.rowid = doc
order by doc;
