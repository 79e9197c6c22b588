-- An author's candidate is spelled once, and its weights in the buckets refer to it by number.
alter table _store.ngram_levels rename to unnumbered;

create table _store.ngram_levels (
    level_set integer not null,
    author varchar not null,
    n tinyint not null,
    ngram varchar not null using compression uncompressed,  -- a third of the time to store
    tfidf double,
    level double not null,
    n_sentences integer not null,
    candidate bigint  -- null where there are no weights
);

create table _store.bucket_weights (
    level_set integer not null using compression rle,
    bucket integer not null using compression rle,
    candidate bigint not null,
    tf integer not null using compression rle,
    df integer not null,
    tfidf double not null using compression rle,
    level double not null using compression rle
);

insert into _store.ngram_levels select *, rowid from _store.unnumbered;

insert into _store.bucket_weights
select level_set, bucket, candidate, tf, df, weights.tfidf, weights.level
from _store.weights
join _store.ngram_levels using (level_set, author, n, ngram)
order by level_set, bucket, weights.level, weights.tfidf;

drop table _store.unnumbered;
drop table _store.weights;
