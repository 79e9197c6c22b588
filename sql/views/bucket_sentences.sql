create or replace macro _store.bucket_sentences_of(run_name) as table
select run, corpus, bucket, author, doc_id, position, n_tokens
from run_of(run_name)
join _store.placements using (level_set)
join _store.sentences using (doc_key)
where position between first_position and last_position
union all by name from _store.refuse_unknown(run_name);

create or replace view bucket_sentences as select * from _store.bucket_sentences_of(latest_run());
