copy rules to $rules (format parquet);

copy (
    select sentences.author, doc_id, position, text, action, override
    from _store.overrides
    join _store.sentences using (doc_id, position)
    where run_key = $run_key and corpus_key = $corpus_key
) to $named (format parquet);
