select name, corpus, selector, scope, ratio, achieved_ratio, n_black_ngrams, n_removed, n_masked, stale, latest
from filter_runs;
