"""The AUC of the plain cosine on pairs of texts, with no calibration.

python benchmarks/pairs.py PAIRS.parquet MODEL...
"""

import sys

import polars as pl
from scipy import sparse
from sklearn.metrics import roc_auc_score

from blackgram import StyleVectorizer

if __name__ == "__main__":
    pairs = pl.read_parquet(sys.argv[1])
    for model in sys.argv[2:]:
        vectors = sparse.csr_array(StyleVectorizer(model).fit_transform(pairs["pair"].explode()))
        cosines = (vectors[::2] * vectors[1::2]).sum(1)
        print(f"{model}: {roc_auc_score(pairs['same'], cosines):.3f}")
