-- The documents that a run saw and the rows in `identified`, numbered as one. New rows are not cut
-- into passages yet, so a stored work's passages count as one document, under the work's id.
create or replace temp table seen as
select
    doc_key, source_hash, text_hash, author,
    starts_with(source_id, left(source_hash, 16)) as lacked_id,
    if(chunk_tokens is not null, regexp_extract(documents.doc_id, '#\d+$'), null) as passage,
    if(chunk_tokens is null, doc_id, source_id) as doc_id,
    min(doc_key) over (partition by source_id, source_hash) as doc,
    doc_key in (
        select doc_key from _store.set_aside where level_set = $level_set and reason = 'near-copy'
    ) as is_set_aside,
    sum(documents.n_tokens) over (order by doc_key) // $batch_tokens as batch
from _store.documents
join _store.corpora using (corpus_key)
where corpus_key = $corpus_key and doc_key <= $last_doc_key;

create or replace temp table unseen as
select
    $last_doc_key + row_number() over (order by part, part_row) as doc,
    part, part_row, doc_id, given_id, source_hash, text_hash, coalesce(author, '') as author
from identified
where fate = 'new';

-- A row with a stored document's id and text has the run's verdict, and needs no sketch.
create or replace temp view sketched as
from unseen anti join seen using (doc_id, source_hash);

create or replace temp table plain_pieces (doc bigint, author varchar, terms varchar);

select min(doc_key) as first, max(doc_key) as last
from seen
where exists (from sketched)
group by batch
order by batch;
