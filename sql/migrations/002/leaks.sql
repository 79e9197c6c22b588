-- The last measurement of each corpus.
create table _store.leaks (
    corpus varchar not null,
    fingerprint varchar not null,
    place integer not null,
    version varchar not null,
    run varchar,
    one_phrase double,
    ten_phrases double,
    chance double,
    name_left double not null,
    style double,
    tokens_kept double,
    n_authors integer not null,
    n_tested integer not null,
    created_at timestamp not null
);

create table _store.leak_phrases (
    corpus varchar not null,
    version varchar not null,
    author varchar not null,
    rank integer not null,
    phrase varchar not null,
    coverage double not null,
    other_coverage double not null,
    doc_id varchar not null,
    example varchar
);
