select name, corpus, scope, ratio, achieved_ratio, n_black_ngrams, n_removed, stale, latest
from filter_runs;
