-- Some documents of some authors of the first unseen corpus, drawn by a hash of their names.
create or replace temp table mapped as
with embedded as (
    select distinct corpus, author, doc_id
    from _store.embeddings
    where model in (select unnest($models::varchar[]))
        and corpus = (
            select arg_min(corpus, (place, corpus))
            from _store.experiment_sets
            where experiment = $experiment
        )
)
select *, (select count(distinct author) from embedded) as n_authors
from embedded
qualify dense_rank() over (order by md5(author)) <= $n_authors
    and row_number() over (partition by author order by md5(doc_id)) <= $n_documents;

select model, corpus, author, n_authors, vector
from _store.embeddings
join mapped using (corpus, author, doc_id)
where model in (select unnest($models::varchar[]))
order by author, doc_id;
