-- What the evidence selector finds, what is set aside before any counting, and masked sentences.
alter table _store.ngram_levels alter tfidf drop not null;

alter table _store.runs add column n_masked bigint default 0;
alter table _store.runs add column n_masked_tokens bigint default 0;

-- For a run that chose its own ratio.
alter table _store.runs add column is_auto boolean default false;
alter table _store.runs add column leak_aim double;
alter table _store.runs add column leak_before double;
alter table _store.runs add column leak_after double;
alter table _store.runs add column leak_chance double;

create table _store.clues (
    level_set integer not null,
    author varchar not null,
    round integer not null,
    kind varchar not null,
    phrase varchar not null,
    n_documents integer,
    coverage double,
    other_coverage double,
    rank bigint not null,
    level double not null
);

create table _store.spans (
    level_set integer not null,
    author varchar not null,
    doc_key bigint not null,
    position integer not null,
    start integer not null,  -- the first token to cut, from 0
    n integer not null,
    ngram varchar not null  -- a byline's span is its whole sentence, and this is only the give-away
);

create table _store.set_aside (
    level_set integer not null,
    doc_key bigint not null,
    position integer not null,
    reason varchar not null,
    template varchar  -- of furniture
);

-- A sentence that lost only some spans. It is not in _store.removals.
create table _store.masks (
    run_key integer not null,
    author varchar not null,
    doc_key bigint not null,
    position integer not null,
    n_tokens integer not null,  -- that were cut
    ngram varchar,
    level double,
    kept_text varchar not null,
    kept_tokens varchar not null,
    spans varchar[] not null,
    cut_tokens varchar not null
);
