-- Trained models and their scores. The weights are in each model's folder.
create table _store.models (
    model varchar not null,
    identity varchar not null,  -- of its data and settings
    folder varchar not null,  -- relative to the database's folder, where it lies within that
    encoder varchar not null,
    arm varchar,
    seed integer not null,
    corpus varchar,
    run varchar,
    ratio double,
    n_authors integer not null,
    steps integer not null,
    best_epoch integer not null,
    ended_by varchar not null,
    seconds double not null,
    settings json not null,
    created_at timestamp not null
);

create table _store.epochs (
    model varchar not null,
    epoch integer not null,
    steps integer not null,
    loss double not null,
    validation_loss double not null,
    accuracy double not null,
    tokens_per_second double not null,
    data_wait double not null,
    seconds double not null
);

create table _store.embeddings (
    model varchar not null,
    corpus varchar not null,
    doc_id varchar not null,
    author varchar not null,
    vector float[] not null
);

create table _store.predictions (
    model varchar not null,
    corpus varchar not null,
    doc_id varchar not null,
    author varchar not null,
    predicted varchar not null,
    fold integer not null
);

create table _store.evaluations (
    model varchar not null,
    corpus varchar not null,
    identity varchar not null,  -- of the model, the documents and the settings
    metric varchar not null,
    value double not null,
    svm_c double not null,
    group_by varchar
);

create table _store.experiments (
    experiment varchar not null,
    recency integer not null,
    corpus varchar not null,
    run varchar,
    encoder varchar not null,
    n_seeds integer not null,
    filter_unseen boolean not null,
    settings json not null,
    created_at timestamp not null
);

-- The corpora that each row of an experiment's tables is the mean of.
create table _store.experiment_sets (
    experiment varchar not null,
    place integer not null,
    unseen varchar not null,
    corpus varchar not null
);

-- A copy, so that evaluating a model in another way leaves its experiments as they were.
create table _store.experiment_scores (
    experiment varchar not null,
    place integer not null,  -- of the arm, in the tables
    arm varchar not null,
    ratio double,
    seed integer,
    model varchar,
    corpus varchar not null,
    metric varchar not null,
    value double not null
);
