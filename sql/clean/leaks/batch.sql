select rowid as doc, text, labels, rowid in (from addressed) as has_address
from given
where rowid between $first and $last;
