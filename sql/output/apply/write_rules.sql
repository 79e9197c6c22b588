copy (from rules order by author) to $rules (format parquet);

copy (
    select sentences.author, doc_id, position, text, action, override
    from _store.overrides
    join _store.sentences using (doc_id, position)
    where run_key = $run_key and corpus_key = $corpus_key
) to $named (format parquet);

copy (
    with ranked as (
        select author, round, kind, phrase, rank, level from _store.clues where level_set = $level_set
        union all by name
        select $rare_rank as rank, rare_level as level
        from _store.level_sets
        where level_set = $level_set and rare_level is not null
    )
    select
        round, kind, phrase, rank, ranked.level,
        is_auto and leak_aim is null or ranked.level <= cutoffs.level and cutoffs.level > 0 as is_black
    from ranked
    join _store.cutoffs on coalesce(cutoffs.author = ranked.author, true)
    join _store.runs using (run_key)
    where run_key = $run_key
) to $clues (format parquet);

copy (select override, note from _store.overrides where run_key = $run_key) to $notes (format parquet);

copy (
    select distinct template
    from _store.set_aside
    semi join (from _store.removals where run_key = $run_key) using (doc_key, position)
    where level_set = $level_set and template is not null
) to $furniture (format parquet);
