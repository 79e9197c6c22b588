-- The reading flags that a corpus was given, and those that it had when a run was made.
alter table _store.corpora add column reading json default '{}';
alter table _store.runs add column reading json default '{}';

-- A corpus that holds quotations, placeholders or two spellings of a name was read with them, and so it stays.
update _store.corpora
set reading = found.reading
from (
    select
        corpus_key,
        json_merge_patch('{}', json_object(
            'join_authors', case
                when count(distinct author) > count(distinct upper(regexp_replace(author, '[\s\pZ\p{Cf}]', '', 'g')))
                then false
            end,
            'drop_quotes', case when bool_or(regexp_matches(
                text, '(?m)^ {0,3}(>|&(amp;)?gt;)([^!_.:<=&]|&(gt|amp|quot);|\.\.|$)|\ART @\w+:'
            )) then false end,
            'drop_placeholders', case when bool_or(
                regexp_full_match(text, '(?i)\s*\[ ?(deleted|removed)( by \w+)? ?\]\s*')
                or regexp_full_match(
                    regexp_replace(author, '[\s\pZ\p{Cf}]', '', 'g'),
                    '(?i)[\[(<]?(deleted|removed|(/?u/)?automoderator|\[?deleted\]?_?(user|account)'
                        || '|(anon(ym(ous|e|us|o)?|imo)?|anónimo|unknown|unbekannt|inconnu|desconocido)\.?'
                        || '(author|user|coward)?|(facebook|instagram)user|(no|unnamed)author|guest|n/a'
                        || '|n\.n\.|none|null|nan)[\])>]?|[-–—?]+'
                )
            ) then false end
        )) as reading
    from _store.documents
    group by corpus_key
) as found
where corpora.corpus_key = found.corpus_key;
