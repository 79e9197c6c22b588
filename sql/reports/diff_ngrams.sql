select 'added' as change, author, ngram, n_sentences, level
from black_ngrams_of($run)
anti join black_ngrams_of($other) using (author, ngram)
union all
select 'dropped', author, ngram, n_sentences, level
from black_ngrams_of($other)
anti join black_ngrams_of($run) using (author, ngram)
order by n_sentences desc, author, ngram;
