-- The rows that were read, before any is stored. Their texts are in the staged file `part`.
create or replace temp table incoming (
    source varchar,
    part integer,
    part_row integer,
    given_id varchar,
    author varchar,
    n_bytes bigint,
    text_hash varchar,
    other_text_hash varchar,  -- under the other choice of --drop-quotes
    metadata_hash varchar,
    fallback varchar
);
