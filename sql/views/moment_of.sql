-- When a document was written, as a number that sorts, if a column with a usual name says so.
-- Where the order of day and month is unclear, the year alone counts.
create or replace macro moment_of(metadata) as
list_filter([
    coalesce(
        try_cast(written as double),
        epoch(try_cast(written as timestamp)),
        epoch(try_strptime(
            regexp_extract(written, '\d+[ ,.-]+(\pL+|\d+\.)[ ,.-]*\d{4}|\pL+ \d+, \d{4}'),
            ['%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%d,%B,%Y', '%d.%m.%Y', '%b %d, %Y', '%B %d, %Y']
        )),
        epoch(try_cast(regexp_extract(written, '\b\d{4}\b') || '-01-01' as timestamp))
    )
    for written in [
        metadata ->> key
        for key in list_sort(json_keys(metadata))
        if regexp_full_match(
            key, '(?i)(\w+_|pub)?date(_?time)?|time(stamp)?|year|(created|published|posted|sent)(_?(at|on|utc))?'
        )
    ]
], lambda moment: moment is not null)[1];
