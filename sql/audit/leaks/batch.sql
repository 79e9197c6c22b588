select
    given.rowid as doc, text, labels,
    coalesce(list_bool_or([contains(lower(text), address) for address in addresses]), false)
        or regexp_matches(author, '\p{Han}.') and contains(text, author) as has_address
from given
left join own_addresses using (author)
where given.rowid between $first and $last;
