-- A run cuts a level set at a ratio, and stores the verdicts.
create table _store.runs (
    run_key integer not null,
    name varchar not null,
    recency integer not null,  -- the latest run has the highest
    level_set integer not null,
    ratio double not null,
    scope varchar not null,
    n_black_ngrams bigint not null,
    n_removed bigint not null,
    n_removed_tokens bigint not null,
    n_emptied bigint not null,
    seconds double not null,
    created_at timestamp not null
);

-- One row for the corpus, or one per bucket, or one per author, as the scope says.
create table _store.cutoffs (
    run_key integer not null,
    bucket integer,
    author varchar,
    level double not null
);

create table _store.black_ngrams (
    run_key integer not null,
    author varchar not null,
    n tinyint not null,
    ngram varchar not null,
    tfidf double,
    level double,
    n_sentences integer not null
);

create table _store.removals (
    run_key integer not null,
    author varchar not null,
    doc_key bigint not null,
    position integer not null,
    n_tokens integer not null,
    ngram varchar,
    level double
);

-- The user's rulings, numbered in the order of their file.
create table _store.overrides (
    run_key integer not null,
    override integer not null,
    action varchar not null,
    author varchar,
    ngram varchar,  -- tokenized like the corpus
    typed varchar,
    spellings varchar[],  -- `ngram`, and what was typed if it is tokens already: `u.s.`
    match varchar,
    doc_id varchar,
    position integer,
    note varchar
);

-- The sentences whose verdict an override gave. The removed ones are in _store.removals too.
create table _store.overruled (
    run_key integer not null,
    doc_key bigint not null,
    position integer not null,
    override integer not null,
    is_removed boolean not null,
    was_removed boolean not null  -- by the cut-off alone
);
