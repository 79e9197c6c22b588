-- A document's text from the group of its sentences. Those that are not kept leave the white space
-- after them, and a document with no sentence left is empty.
create or replace macro rebuilt_text(space_before, sentence, space_after, place, is_kept) as
case
    when bool_or(is_kept) then any_value(space_before) || string_agg(
        case when is_kept then sentence || space_after else space_after end, '' order by place
    )
    else ''
end;
