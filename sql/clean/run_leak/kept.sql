-- What a run keeps of each sentence of the documents that are `wanted`, unless it is judged `anew`.
with changes as (
    select doc_key, position, new_text from anew
    union all
    select doc_key, position, kept_text
    from (
        select doc_key, position, null as kept_text from _store.removals where run_key = $run_key
        union all
        select doc_key, position, kept_text from _store.masks where run_key = $run_key
    )
    semi join wanted using (doc_key)
    anti join anew using (doc_key, position)
)
select doc_key, position, if(changes.doc_key is null, text, new_text) as kept, space_after
from _store.sentences
semi join wanted using (doc_key)
left join changes using (doc_key, position)
where corpus_key = $corpus_key;
