-- Format 1 told the kinds of apostrophe apart. Where that showed, its terms and runs stay so.
alter table _store.corpora add column keep_typography boolean default false;

update _store.corpora
set keep_typography = true
where corpus_key in (
    select corpus_key from _store.sentences where regexp_matches(non_ascii_terms, '[’‘ʼ＇]')
);
