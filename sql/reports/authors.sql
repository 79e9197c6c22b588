select
    author, n_documents, n_sentences, n_removed, removed_ratio,
    (n_removed_tokens + n_masked_tokens) / n_tokens as token_ratio,
    n_black_ngrams, n_buckets, n_masked
from author_stats_of($run)
order by if($cut = 'span', token_ratio, removed_ratio) desc, author;
