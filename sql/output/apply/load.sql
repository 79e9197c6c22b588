-- A task's inputs, under the names that runs/overrides/hits and runs/overrides/verdicts read.
create view on_trial as select doc as doc_key, * exclude (doc) from new_sentences;

-- The rules of an empty author are those for anyone whom the run does not know.
create table rules as
with authors as (
    select distinct author, if(author in (select unnest($known::varchar[])), author, '') as ruled_as
    from on_trial
)
select authors.author, written.* exclude (author)
from read_parquet($rules, hive_partitioning = false) as written
join authors on written.author = ruled_as;

-- An override of a sentence holds only for that very sentence: new text may reuse an id.
create table named as
select doc_key, position, action, override
from read_parquet($named, hive_partitioning = false)
join on_trial using (author, doc_id, position, text);

create table aside as
with known as (
    select visible(template) from read_parquet($furniture, hive_partitioning = false)
),
copies as (
    select doc as doc_key
    from new_documents
    where work in (from new_copies) or doc_id in (from new_copies)
)
select doc_key, position, 'furniture' as reason
from on_trial
join (select doc as doc_key, n_sentences from new_documents) using (doc_key)
anti join copies using (doc_key)
where (select count(*) from known) > 0 and template_of(terms) in (from known)
qualify count(*) over (partition by doc_key) < n_sentences
union all
select doc_key, position, 'near-copy' from on_trial semi join copies using (doc_key);

create table clues as from read_parquet($clues, hive_partitioning = false);
