create schema _store;

create table _store.format (
    version integer not null,  -- how many migrations have run
    views_digest varchar not null  -- of the view definitions installed
);

insert into _store.format values (0, '');
