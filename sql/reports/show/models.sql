select model as name, encoder, arm, corpus, run, seed, n_authors from models;
