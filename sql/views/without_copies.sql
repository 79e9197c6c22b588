-- A document's other columns, less those that hold its whole text, as a tweet's full_text does.
create or replace macro without_copies(metadata, text) as
case
    when contains(metadata, (to_json(text)::varchar)[2:-2]) then json_merge_patch(
        metadata,
        to_json(map_from_entries([
            (key, null::varchar)
            for key in json_keys(metadata)
            if contains(
                metadata -> ('/' || replace(replace(key, '~', '~0'), '/', '~1')),
                (to_json(text)::varchar)[2:-2]
            )
        ]))
    )
    else metadata
end;
