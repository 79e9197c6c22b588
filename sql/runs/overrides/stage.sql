create or replace temp table given as
select
    override::integer as override, action, author::varchar as author, ngram, typed::varchar as typed,
    list_sort(list_distinct([ngram, as_typed])) as spellings,
    match::varchar as match, doc_id::varchar as doc_id, position::integer as position,
    note::varchar as note
from override_rows;
