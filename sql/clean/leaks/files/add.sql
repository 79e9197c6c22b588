insert into filed by name
select $file as file, (select count(*) from filed) as part, * from part where trim(author) != '' and trim(text) != '';
