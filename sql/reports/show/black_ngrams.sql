-- What the cleaner found only once comes last, though it be a link of the least level.
select author, ngram, n, n_sentences, tfidf, level
from _store.black_ngrams
where run_key = $run_key and kind is distinct from 'borrowed' and ($author is null or author = $author)
qualify $top is null or row_number() over (partition by author order by tfidf is null and n_sentences = 1, level, coalesce(tfidf, n_sentences) desc, n, ngram) <= $top
order by author, tfidf is null and n_sentences = 1, level, coalesce(tfidf, n_sentences) desc, n, ngram;
