-- Of all that the tasks take from the run, so that only the same job resumes from their files.
select
    (select sum(hash(rules)) from rules) as rules,
    (select bit_xor(md5_number(to_json(overrides))) from _store.overrides where run_key = $run_key)
        as overrides,
    (select fingerprint from _store.level_sets where level_set = $level_set) as corpus,
    (select bit_xor(md5_number(json_array(phrase, rank))) from _store.clues where level_set = $level_set) as clues,
    (select list(level order by author) from _store.cutoffs where run_key = $run_key) as cutoffs,
    (select sum(hash(word, is_ordinary, is_common, is_name)) from _store.vocabularies where level_set = $level_set)
        as vocabulary;
