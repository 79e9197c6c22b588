select experiment as name, corpus, run, encoder, n_seeds, filter_unseen
from _store.experiments
order by recency;
