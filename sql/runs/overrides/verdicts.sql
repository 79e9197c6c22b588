-- The verdict on each sentence that has `hits`, or that an override names in `named`. It is the
-- first of the sentence's `claims`.
create or replace temp view claims as
with made as (
    select doc_key, position, 0 as precedence, action = 'remove' as is_removed, override
    from named
    union all by name
    select
        doc_key, position, n, ngram, level,
        case when override is not null then 1 when disarmed_by is null then 2 else 3 end as precedence,
        disarmed_by is null as is_removed,
        coalesce(override, disarmed_by) as override
    from hits
)
select
    *,
    row_number() over (
        partition by doc_key, position order by precedence, if(is_removed, override, 0), level, n, ngram, override
    ) as rank
from made;

create or replace temp table verdicts as
select doc_key, position, is_removed, ngram, level, override from claims where rank = 1;
