-- Furniture is a sentence that several authors share, and that stands where a page's template put
-- it: at one distance from the start or the end, or on a line of its own in many documents.
-- The thresholds were chosen on the Senate, the news and 60 bloggers.
create or replace macro _store.furniture_among(chosen_corpus) as table
with keyed as materialized (
    select corpus_key, doc_key, position, author, hash(template_of(terms)) as pattern
    from _store.sentences
    where coalesce(corpus_key = chosen_corpus, true)
),
uses as materialized (
    select keyed.*, n_sentences - position as from_end
    from keyed
    semi join (select corpus_key, pattern from keyed group by all having count(*) >= 5)
        using (corpus_key, pattern)
    join _store.documents using (corpus_key, doc_key)
    where n_sentences > 1
),
users as (
    select corpus_key, pattern, author, count(distinct doc_key) as n_holding from uses group by all
),
reach as (
    select
        corpus_key, pattern, count(*) as n_authors, sum(n_holding) as n_documents,
        sum(n_holding) / sum(n_written) as coverage
    from users
    join (select corpus_key, author, count(*) as n_written from _store.documents group by all)
        using (corpus_key, author)
    group by all
    having count(*) > 1 and sum(n_holding) >= 5
),
placed as materialized (
    select
        uses.*, doc_id, text, template_of(terms) as template, n_authors, n_documents, coverage,
        greatest(
            count(*) over (partition by corpus_key, pattern, position),
            count(*) over (partition by corpus_key, pattern, from_end)
        ) as n_alike,
        contains(space_after, chr(10)) and not regexp_matches(text, '[.!?…]\PL*$') as is_line
    from uses
    join reach using (corpus_key, pattern)
    join _store.sentences using (corpus_key, doc_key, position)
)
select corpus_key, doc_key, doc_id, position, author, text, template
from placed
window alike as (partition by corpus_key, pattern)
qualify
    regexp_matches(template, '\pL')
    and case
        when max(n_alike) over alike >= 0.7 * count(*) over alike
            then coverage >= 0.25
                or n_authors >= 3 and n_documents >= 8 and len(regexp_extract_all(template, '\pL+|#')) >= 6
        else coverage >= 0.25 and n_documents >= 10 and avg(is_line::integer) over alike >= 0.7
    end;

create or replace view furniture as
select
    corpus, template,
    min(text) as example,
    count(*) as n_sentences,
    count(distinct doc_key) as n_documents,
    count(distinct author) as n_authors
from _store.furniture_among(null)
join _store.corpora using (corpus_key)
where not retired
group by corpus, template;
