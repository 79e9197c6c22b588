-- Corpora, their documents and their sentences.
create table _store.corpora (
    corpus_key integer not null,
    corpus varchar not null,
    retired boolean not null,  -- replaced by a newer corpus of its name, and kept for its runs
    lang varchar not null,
    lines varchar not null,
    max_sentence_tokens integer not null,
    chunk_tokens integer,
    column_types json not null,  -- of the other columns, so that an export can restore them
    fingerprint varchar not null,  -- of the documents and the four settings above
    last_doc_key bigint not null,
    n_authors integer not null,
    n_documents bigint not null,
    n_sentences bigint not null,
    n_tokens bigint not null
);

-- The files and folders that were read, which an export must never overwrite.
create table _store.sources (
    corpus_key integer not null,
    path varchar not null
);

create table _store.documents (
    corpus_key integer not null,
    doc_key bigint not null,  -- grows with every ingest, so a run knows which documents it saw
    doc_id varchar not null,
    author varchar not null,
    text varchar not null using compression zstd,
    space_before varchar not null,  -- the white space before the first sentence
    n_sentences integer not null,
    n_tokens integer not null,
    metadata json not null,
    text_hash varchar not null,  -- md5 of the text
    source_id varchar not null,  -- of the row as read: passages share their work's
    source_hash varchar not null  -- md5 of that row's author and text
);

-- The text is stored again here because substring() is quadratic over a non-ASCII document.
create table _store.sentences (
    corpus_key integer not null,
    doc_key bigint not null,
    doc_id varchar not null,
    author varchar not null,
    position integer not null,
    start_char integer not null,
    end_char integer not null,
    n_tokens integer not null,
    text varchar not null using compression zstd,
    space_after varchar not null,
    spaced_tokens varchar not null using compression zstd,  -- far quicker to store than a list
    non_ascii_terms varchar using compression zstd,  -- beyond ASCII, lower() is not Python's
    tokens varchar[] as (string_split(spaced_tokens, ' ')),
    terms varchar as (coalesce(non_ascii_terms, lower(spaced_tokens)))
);
