-- The n-grams of one order, from 1 to 5, in a list of terms.
create or replace macro ngrams_of(terms, n) as
case n
    when 1 then terms
    when 2 then list_transform(terms[2:], lambda last_term, i: concat(terms[i], ' ', last_term))
    when 3 then list_transform(
        terms[3:], lambda last_term, i: concat(terms[i], ' ', terms[i + 1], ' ', last_term)
    )
    else list_transform(terms[n:], lambda last_term, i: array_to_string(terms[i:i + n - 1], ' '))
end;
