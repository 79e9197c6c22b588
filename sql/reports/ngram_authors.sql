-- Everyone who uses it, and why it is black for them or not.
with usage as (
    select author, sum(n_uses)::bigint as n_uses, count(*) as n_sentences, count(distinct doc_key) as n_holding
    from uses
    group by author
),
blamed as (
    select author, count(*) filter (is_whole) as n_removed, count(*) filter (not is_whole) as n_masked
    from _store.struck($run_key)
    where ngram = $ngram
    group by author
),
written as (
    select author, count(*) as n_written, sum(count(*)) over () as n_in_all
    from _store.documents
    where corpus_key = $corpus_key and doc_key <= $last_doc_key
    group by author
),
weights as (
    select
        author, max(tf) as tf, min(level) as level, arg_min(cutoff, level) as cutoff,
        bool_or(level <= cutoff) as is_within,
        arg_max({df: df, n_authors: n_authors}, (tf, -bucket)) as spread
    from weighed
    group by author
    union all by name
    select
        levels.author, levels.level, kind, cutoffs.level as cutoff,
        levels.level <= cutoffs.level as is_within
    from _store.ngram_levels as levels
    join _store.cutoffs on coalesce(cutoffs.author, levels.author) = levels.author
    where $selector = 'evidence' and level_set = $level_set and run_key = $run_key and ngram = $ngram
),
rulings as (
    select author, arg_min(override, (ngram != $ngram, override)) as override
    from rules
    where override is not null
        and (
            ngram = $ngram
            or action = 'keep' and match = 'overlap'
            and contains(' ' || $ngram || ' ', ' ' || ngram || ' ')
        )
    group by author
),
facts as (
    select *, author in (select author from rules where ngram = $ngram and action = 'remove') as black
    from usage
    join written using (author)
    left join weights using (author)
    left join rulings using (author)
    left join blamed using (author)
    left join turns using (author)
),
-- What the filter makes of it, overrides aside.
explained as (
    select
        facts.*,
        case
            when $selector = 'evidence' then format(
                'it is in {} of their {} documents and {} of the others'' {}, and {}',
                n_holding, n_written, sum(n_holding) over () - n_holding, n_in_all - n_written,
                case
                    when is_within and kind = 'borrowed' then 'goes from every text as another author''s give-away'
                    when is_within and kind = 'address' then 'an address always goes'
                    when is_within and kind = 'rare name' then 'is a name or a number that is not common'
                    when is_within then format('its level is within the cut-off of {:.4g}', cutoff)
                    when level is not null then format('its level is above the cut-off of {:.4g}', cutoff)
                    else 'is not a whole give-away, though it may be part of one'
                end
            )
            when is_within and $scope = 'bucket' then 'its level is within a bucket''s cut-off'
            when is_within then format('its level is within the cut-off of {:.4g}', cutoff)
            when $n not between min_n and max_n
                then format('the run has n-grams of {} to {} tokens (--min-n, --max-n)', min_n, max_n)
            when level is not null then format('its level is above the cut-off of {:.4g}', cutoff)
            when tf is null then 'it is only in text that no bucket holds'
            when tf < min_count
                then format('too rare: at most {} in a bucket, under --min-count {}', tf, min_count)
            else format(
                'too widespread: {} of a bucket''s {} authors use it, over --max-df {}',
                spread.df, spread.n_authors, max_df
            )
        end as finding
    from facts, _store.level_sets
    where level_set = $level_set
)
select
    $ngram as ngram, author, n_uses, n_sentences, black,
    coalesce(n_removed, 0) as n_removed,
    level, black_above,
    case
        when override is null then finding
        when black then format('override {} removes it', override)
        when is_within then format('override {} keeps it', override)
        else format('override {} keeps it, and besides, {}', override, finding)
    end as why,
    coalesce(n_masked, 0) as n_masked
from explained
order by black desc, n_uses desc, author;
