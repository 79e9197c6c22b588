"""Fits the weights of answers/strangers.py, on problems that lack a third of their authors.

python benchmarks/strangers.py news-validation.parquet blogs-validation.parquet
"""

import sys
from unittest import mock

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from blackgram import Database
from blackgram.answers import strangers

AUTHOR, NTH = pl.col("author").rank("dense"), pl.int_range(pl.len()).over("author")


def problems(news, blogs):
    """Known and unknown texts. The news differ in topic, and the blogs in date."""
    is_known_topic = pl.col("topic").hash(1) % 2 == 0
    for group in range(3):
        rows = news.filter(group == AUTHOR % 3)
        yield rows.filter(is_known_topic).filter(NTH < 7), rows.filter(~is_known_topic)
    rows = blogs.filter(AUTHOR <= 24)
    yield rows.filter(NTH < 20), rows.filter(NTH >= 40)


def signs_of(known, unknown):
    with mock.patch.object(strangers, "signs", wraps=strangers.signs) as spy:
        Database("none.duckdb").attribute(None, known, unknown, open_set=True)
    asked = (call.args for call in spy.call_args_list if len(call.args[0]) == unknown.height)
    return strangers.signs(*next(asked))


if __name__ == "__main__":
    signs, is_stranger = [], []
    for everyone, unknown in problems(*map(pl.read_parquet, sys.argv[1:])):
        for third in range(3):
            known = everyone.filter(third != (AUTHOR - 1) % 3)
            signs.append(signs_of(known, unknown))
            is_stranger.append(~unknown["author"].is_in(known["author"].implode()))
    fitted = LogisticRegression(class_weight="balanced")
    fitted.fit(np.concatenate(signs), np.concatenate(is_stranger))
    print(f"at even odds {fitted.intercept_[0]:.2f}, weights {fitted.coef_[0].round(2)}")
