-- A row is stored already if it was read with another choice of --join-authors or --drop-quotes.
update identified
set fate = 'stored', is_unchanged = true
from (
    select part, part_row
    from (
        select part, part_row, given_id, source_hash, author, unnest([text_hash, other_text_hash]) as hash
        from identified
        where fate in ('new', 'conflict')
    ) as new
    left join spellings using (author)
    semi join (from _store.documents where corpus_key = $corpus_key) as stored
        on stored.source_hash = md5(coalesce(chosen, new.author) || hash)
        and stored.source_hash != new.source_hash
        and coalesce(given_id = stored.source_id, true)
) as found
where identified.part = found.part and identified.part_row = found.part_row;
