create temp table if not exists unsorted as from rebuilt limit 0;
insert into unsorted from rebuilt;
