select author, ngram, n, n_sentences, tfidf, level
from _store.black_ngrams
where run_key = $run_key and ($author is null or author = $author)
qualify $top is null or row_number() over (partition by author order by level, coalesce(tfidf, n_sentences) desc, n, ngram) <= $top
order by author, level, coalesce(tfidf, n_sentences) desc, n, ngram;
