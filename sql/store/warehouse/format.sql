-- Releases up to format 3 took a stray file among their migrations for one more, and wrote too high
-- a version. So up to format 4, the tables say which one this is.
with columns as (
    select table_name || '.' || column_name as name
    from duckdb_columns()
    where database_name = current_database() and schema_name = '_store'
)
select
    case
        when 'corpora.reading' in (from columns) then version
        when 'corpora.sentence_rules' in (from columns) then least(version, 3)
        when 'corpora.keep_typography' in (from columns) then least(version, 2)
        else least(version, 1)
    end as version,
    views_digest
from _store.format;
