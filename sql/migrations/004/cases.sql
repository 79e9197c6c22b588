-- An attribution or a verification that was kept under a name, with all that it rests on.
create table _store.cases (
    case_name varchar not null,
    kind varchar not null,
    model varchar not null,
    command varchar not null,
    versions varchar not null,
    warnings varchar[] not null,
    created_at timestamp not null,
    identity varchar not null  -- of the question, the texts and the versions, and then of the answers
);

create table _store.case_files (
    case_name varchar not null,
    role varchar not null,
    path varchar not null,
    sha256 varchar not null,
    n_bytes bigint not null
);

create table _store.case_texts (
    case_name varchar not null,
    role varchar not null,
    place integer not null,
    doc_id varchar,
    author varchar,
    text varchar not null using compression zstd,
    "group" varchar
);

create table _store.attributions (
    case_name varchar not null,
    doc_id varchar not null,
    start_char integer,
    end_char integer,
    rank integer not null,
    author varchar,
    probability double not null,
    low double not null,
    high double not null
);

create table _store.verifications (
    case_name varchar not null,
    id varchar not null,
    value double not null,
    likelihood_ratio double not null,
    low double,
    high double,
    support varchar not null,
    why_not varchar
);

create table _store.answer_reasons (
    case_name varchar not null,
    doc_id varchar not null,
    author varchar not null,
    rival varchar not null,
    side varchar not null,
    term varchar not null,
    weight double not null,
    n_uses integer not null,
    rate_in_text double not null,
    rate_in_author double not null,
    rate_in_rival double not null,
    line_from varchar,
    "left" varchar,
    match varchar,
    "right" varchar
);
