-- What the cleaner has learned of words. One that is only listed here is known as a name.
create table _store.vocabularies (
    level_set integer not null,
    word varchar not null,
    is_ordinary boolean not null,  -- mostly in lower case, so a capital may only open a sentence
    is_usual boolean not null,  -- and so often that it is hardly ever a name
    is_common boolean not null,  -- it may stay with a capital, or as a number
    is_name boolean not null,  -- a part of an author's
    is_surname boolean not null  -- and one that goes in lower case too
);

-- The level of the names that are only rare. Higher ones were learned from held-out documents too.
alter table _store.level_sets add column rare_level double;

alter table _store.ngram_levels add column kind varchar;
alter table _store.black_ngrams add column kind varchar;
alter table _store.runs add column classifier_after double;
alter table _store.runs add column classifier_before double;
alter table _store.leaks add column classifier double;
alter table _store.leaks add column is_held_out boolean;

-- The phrases that a run's own measure found left.
create table _store.left_phrases (
    run_key integer not null,
    author varchar not null,
    rank integer not null,
    phrase varchar not null,
    coverage double not null,
    other_coverage double not null,
    doc_id varchar not null,
    example varchar
);
