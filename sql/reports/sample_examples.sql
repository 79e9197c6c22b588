-- Add a short sentence `on_trial` for each of the most revealing `listed` n-grams.
create or replace temp table examples as
with wanted as (
    select author, ngram from listed order by rank, author limit $n_examples
),
-- Taken from each reason in turn, so that a few thousand of an author's hold nearly every n-gram.
in_turn as (
    select
        author, doc_key, position, ngram as reason, abs(n_tokens - 20) as misfit,
        row_number() over (partition by author, ngram order by misfit, doc_key, position) as turn
    from _store.struck($run_key)
    where n_tokens <= $n_tokens
),
searched as materialized (
    select author, doc_key, position, reason, misfit, ' ' || terms || ' ' as spaced
    from (
        from in_turn
        qualify row_number() over (partition by author order by turn, reason) <= $n_searched
    )
    join _store.sentences using (author, doc_key, position)
),
best as (
    select min((reason is distinct from ngram, misfit, doc_key, position)) as found
    from wanted
    join searched using (author)
    where contains(spaced, ' ' || ngram || ' ')
    group by author, ngram
)
from (select distinct found[3] as doc_key, found[4] as position from best)
anti join on_trial using (doc_key, position);

insert into on_trial
select doc_key, position, author, text, space_after, tokens, spaced_tokens, terms
from _store.sentences
semi join examples using (doc_key, position);

create or replace temp table asked as
with orders as (
    select unnest(range(min_n, max_n + 1)) as n from _store.level_sets where level_set = $level_set
),
split as (
    select author, string_split(terms, ' ') as words from on_trial
)
select distinct author, ngram
from (select author, unnest(ngrams_of(words, n)) as ngram from split, orders)
where $selector = 'tfidf'
union
select author, ngram
from _store.spans
semi join on_trial using (doc_key, position)
where level_set = $level_set;
