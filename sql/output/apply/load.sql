-- A task's inputs, under the names that filter/overrides/hits and filter/overrides/verdicts read.
create table on_trial as select doc as doc_key, * exclude (doc) from new_sentences;

create table rules as
from read_parquet($rules, hive_partitioning = false)
where author in (select author from on_trial);

-- An override of a sentence holds only for that very sentence: new text may reuse an id.
create table named as
select doc_key, position, action, override
from read_parquet($named, hive_partitioning = false)
join on_trial using (author, doc_id, position, text);
