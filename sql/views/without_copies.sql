-- A document's other columns, less those that hold another copy of it than the text that is `kept`,
-- as a tweet's full_text does. A copy is about as long as the text, and has its start or its end.
create or replace macro without_copies(metadata, text, kept) as
case
    when strlen(metadata) >= 0.8 * strlen(text) then json_merge_patch(
        metadata,
        to_json(map_from_entries([
            (cell.key, null::varchar)
            for cell in [
                {'key': key, 'value': metadata -> ('/' || replace(replace(key, '~', '~0'), '/', '~1'))}
                for key in json_keys(metadata)
            ]
            if strlen(cell.value) >= 0.8 * strlen(text) and cell.value != to_json(kept) and list_bool_or([
                contains(cell.value, (to_json(piece)::varchar)[2:-2])
                for piece in [regexp_extract(text, '\S.{0,39}'), regexp_extract(text, '(.{0,39}\S)\s*$', 1)]
                if length(piece) >= 12 or text != kept and length(piece) >= 0.8 * length(text)
            ])
        ]))
    )
    else metadata
end;
