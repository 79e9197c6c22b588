-- A level set is the costly part of a filter run: everything that ratio and scope leave alone.
create table _store.level_sets (
    level_set integer not null,
    corpus_key integer not null,
    fingerprint varchar not null,
    last_doc_key bigint not null,
    n_documents bigint not null,
    n_sentences bigint not null,
    n_tokens bigint not null,
    bucket_tokens integer not null,
    bucket_authors integer not null,
    variation double not null,
    min_n integer not null,
    max_n integer not null,
    min_count integer not null,
    max_df double not null,
    seed integer not null
);

-- A run of one document's sentences in a bucket; usually the whole document.
create table _store.placements (
    level_set integer not null,
    bucket integer not null,
    doc_key bigint not null,
    first_position integer not null,
    last_position integer not null
);

create table _store.bucket_authors (
    level_set integer not null,
    bucket integer not null,
    author varchar not null,
    n_sentences integer not null,
    n_tokens integer not null,
    undersized boolean not null,
    balanced boolean not null
);

create table _store.pruned_documents (
    level_set integer not null,
    doc_key bigint not null
);

create table _store.weights (
    level_set integer not null,
    bucket integer not null,
    author varchar not null,
    n tinyint not null,
    ngram varchar not null,
    tf integer not null,
    df integer not null,
    tfidf double not null,
    level double not null
);

-- Each author's candidates with their least level, and the weight in the bucket that gave it.
create table _store.ngram_levels (
    level_set integer not null,
    author varchar not null,
    n tinyint not null,
    ngram varchar not null,
    tfidf double not null,
    level double not null,
    n_sentences integer not null
);

-- The sentences that hold a candidate, with the one of least level.
create table _store.sentence_levels (
    level_set integer not null,
    author varchar not null,
    doc_key bigint not null,
    position integer not null,
    n_tokens integer not null,
    ngram varchar not null,
    level double not null
);
