"""Fits the weights of the open set, on problems that lack a third of their authors.

python benchmarks/strangers.py news-validation.parquet blogs-validation.parquet novels.parquet
"""

import sys
from itertools import product
from unittest import mock

import numpy as np
import polars as pl
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from blackgram import Database
from blackgram.answers.attribute import strangers

AUTHOR, NTH = pl.col("author").rank("dense"), pl.int_range(pl.len()).over("author")


def problems(news, blogs, novels):
    """Known and unknown texts, which differ in topic, in date or in their novel."""
    is_known_topic = pl.col("topic").hash(1) % 2 == 0
    for group in range(3):
        rows = news.filter(group == AUTHOR % 3)
        yield rows.filter(is_known_topic).filter(NTH < 7), rows.filter(~is_known_topic)
    rows = blogs.filter(AUTHOR <= 24)
    yield rows.filter(NTH < 20), rows.filter(NTH >= 40)
    excerpts = pl.concat(
        novels.select("author", pl.col("text").str.slice(20_000 * part, 4500), work=NTH)
        for part in range(4)
    )
    for first, last in ((1, 5), (6, 13), (14, 33)):
        rows = excerpts.filter(AUTHOR.is_between(first, last))
        yield rows.filter(pl.col("work") < 2), rows.filter(work=2)


def signs_of(model, known, unknown):
    """For each unknown text: its signs, and the likeliest author."""
    with mock.patch.object(strangers, "signs", wraps=strangers.signs) as spy:
        found = Database("none.duckdb").attribute(model, known, unknown, open_set=True)
    among, nearness = spy.call_args_list[2].args  # the first two are of the known texts
    return strangers.signs(among, nearness), np.array(found.authors)[among.argmax(1)]


def gain(trial, fitted, prior):
    """In macro-F1, over the closed set."""
    signs, answers, truth, is_stranger = trial
    odds_of_none = np.exp(fitted.decision_function(signs)) * prior / (1 - prior)
    is_rejected = odds_of_none > special.expit(signs[:, 0])
    known = np.unique(truth[~is_stranger])
    closed, opened = (
        f1_score(truth, one, labels=known, average="macro")
        for one in (answers, np.where(is_rejected, "", answers))
    )
    return opened - closed


def fit(models, corpora):
    trials = []
    for model, (everyone, unknown) in product(models, problems(*corpora)):
        for third in range(3):
            known = everyone.filter(third != (AUTHOR - 1) % 3)
            is_stranger = ~unknown["author"].is_in(known["author"].implode())
            truth = unknown["author"].to_numpy()
            trials.append((*signs_of(model, known, unknown), truth, is_stranger.to_numpy()))
    signs, _, _, is_stranger = map(np.concatenate, zip(*trials, strict=True))
    fitted = LogisticRegression(class_weight="balanced").fit(signs, is_stranger)
    print(models, np.r_[fitted.intercept_, fitted.coef_[0]].round(2).tolist())
    for prior in (0.5, 0.33, 0.25, 0.2, 0.15):
        print(f"prior {prior}: gains {np.mean([gain(one, fitted, prior) for one in trials]):.3f}")


if __name__ == "__main__":
    for models in (["char-ngrams", "cosine-delta"], ["masked-ngrams"]):  # one view, and four
        fit(models, list(map(pl.read_parquet, sys.argv[1:])))
