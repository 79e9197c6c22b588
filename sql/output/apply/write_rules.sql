copy rules to $rules (format parquet);

copy (
    select sentences.author, doc_id, position, text, action, override
    from _store.overrides
    join _store.sentences using (doc_id, position)
    where run_key = $run_key and corpus_key = $corpus_key
) to $named (format parquet);

copy (
    select
        clues.author, round, rank, clues.level,
        if(kind = 'name' and strlen(phrase) < 4, '', phrase) as phrase,
        clues.level <= cutoffs.level and cutoffs.level > 0 as is_black
    from _store.clues
    join _store.cutoffs on coalesce(cutoffs.author, clues.author) = clues.author
    where level_set = $level_set and run_key = $run_key
) to $clues (format parquet);

copy (
    select distinct template
    from _store.set_aside
    semi join (from _store.removals where run_key = $run_key) using (doc_key, position)
    where level_set = $level_set and template is not null
) to $furniture (format parquet);
