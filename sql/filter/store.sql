-- Store the plan, and what the tasks wrote.
insert into _store.placements
select $level_set, bucket, doc_key, first_position, last_position from placements;

insert into _store.bucket_authors
select $level_set, bucket, author, n_sentences, size, undersized, balanced
from shares
join authors using (author_id)
order by bucket, author_id;

insert into _store.pruned_documents
select $level_set, unnest($pruned::bigint[]);

-- In order, each task would leave a row group half full, and the commit would merge them.
set preserve_insertion_order = false;

insert into _store.bucket_weights by name
select $level_set as level_set, * from new_weights;

insert into _store.ngram_levels by name
select $level_set as level_set, * from new_ngram_levels;

insert into _store.sentence_levels by name
select $level_set as level_set, * from new_sentence_levels;

set preserve_insertion_order = true;
