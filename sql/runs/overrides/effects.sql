-- Each override with what it did. `longer` are black n-grams that still hold a kept one.
with longer as (
    select override, arg_max(black.ngram, (n_sentences, black.ngram)) as longer
    from run_of($name)
    join _store.overrides using (run_key)
    join _store.black_ngrams as black using (run_key)
    where action = 'keep' and match = 'exact' and level is not null
        and black.author = coalesce(overrides.author, black.author)
        and black.ngram != overrides.ngram
        and contains(' ' || black.ngram || ' ', ' ' || overrides.ngram || ' ')
    group by override
)
select override, action, ngram, doc_id, position, n_sentences, n_changed, longer
from overrides_of($name)
left join longer using (override)
order by override;
