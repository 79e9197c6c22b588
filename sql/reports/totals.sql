select
    name as run, corpus, scope, ratio, n_documents, n_sentences, n_tokens, n_black_ngrams,
    n_removed, n_removed_tokens, n_emptied, n_masked, n_masked_tokens
from filter_runs
where name = $run;
