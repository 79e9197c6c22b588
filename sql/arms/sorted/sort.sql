create or replace temp table sorted as from unsorted order by place;
drop table unsorted;
