select author, array_to_string(min_by(ngram, (level, -tfidf, ngram), 4), ' · ') as strongest
from black_ngrams_of('demo-paper')
where n > 1 and ngram similar to '[a-z ]+'
    and regexp_matches(author, 'Monroe|D. Roosevelt|Eisenhower|Clinton|Obama')
group by author order by author;
