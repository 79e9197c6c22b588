-- Each row's author, under the spelling that was chosen. An author of too few documents gives way to
-- the fallback label, unless the corpus has them already.
create or replace temp table labelled as
with joined as not materialized (
    select incoming.* replace (coalesce(chosen, author) as author)
    from incoming
    left join spellings using (author)
),
rare as (
    select author
    from joined
    where $fallback_column is not null
    group by author
    having $all_are_rare or count(distinct text_hash) < $fallback_below
    except
    select unnest($stored::varchar[])
)
select
    * replace (if(is_relabelled, fallback, author) as author)
from (select *, coalesce(fallback != author and author in (from rare), false) as is_relabelled from joined);

select count(*) as n_relabelled from labelled where is_relabelled;
