"""Attribution and verification by one model, on real corpora.

python benchmarks/attribution.py MODEL_FOLDER --sets blogs-*.parquet --pan pan18/
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.model_selection import PredefinedSplit

from blackgram import Database, StyleVectorizer
from blackgram.commands.output import print_rows
from blackgram.training.evaluation.metrics import svm_predictions

N_PAIRS = 2000
BASELINES = ("cosine-delta", "char-ngrams")


def against_the_svm(database, model, path):
    """Both methods get the same texts in the same five folds."""
    started = time.process_time()
    found = database.attribute(model, path, pl.DataFrame({"text": ["Nobody wrote this."]}))
    seconds, rows = time.process_time() - started, found.reliability.held_out
    labels, fold_of = rows["author"].rank("dense").to_numpy(), rows["fold"].to_numpy()
    folds = list(PredefinedSplit(fold_of).split())
    vectors = StyleVectorizer("char-ngrams").fit_transform(rows["text"])
    is_right = pl.col("predicted") == pl.col("author")
    bins = rows.group_by((pl.col("probability") * 10).floor())
    gaps = bins.agg(gap=(pl.col("probability").sum() - is_right.sum()).abs())
    return {
        "set": path.stem,
        "texts": rows.height,
        "svm": np.mean(svm_predictions(vectors, labels, folds) == labels),
        "attribute": found.reliability.accuracy,
        "confidence": found.reliability.confidence,
        "calibration_error": gaps["gap"].sum() / rows.height,
        "cpu_seconds": seconds,
    }


def with_strangers(database, model, path):
    """Half of the authors are known, by 35 texts each. All authors' other texts are unknown."""
    rows = pl.read_parquet(path).sample(fraction=1, shuffle=True, seed=0)
    rows = rows.with_columns(
        is_insider=pl.col("author").rank("dense") % 2 == 0,
        is_early=pl.int_range(pl.len()).over("author") < 35,
    )
    unknown = rows.filter(~pl.col("is_early"))
    found = database.attribute(model, rows.filter("is_insider", "is_early"), unknown, top=1)
    answers = unknown.join(found.rows.select("doc_id", answer="author"), "doc_id")
    insiders = answers.filter("is_insider")
    return {
        "set": path.stem,
        "insiders_right": insiders["answer"].eq_missing(insiders["author"]).mean(),
        "as_reported": found.reliability.open_set_accuracy,
        "strangers_rejected": answers.filter(~pl.col("is_insider"))["answer"].is_null().mean(),
    }


def pan(database, model, folder):
    for name, ngrams in [*((name, False) for name in (*BASELINES, model)), (model, True)]:
        with tempfile.TemporaryDirectory() as out:
            problems = database.attribute_pan(name, folder, out, ngrams=ngrams).problems
        by_language = problems.group_by("language", maintain_order=True).agg(pl.mean("macro_f1"))
        yield {
            "model": name,
            "ngrams": ngrams,
            **dict(by_language.iter_rows()),
            "macro_f1": problems["macro_f1"].mean(),
            "cross_validated": problems["cross_validated"].mean(),
        }


def drawn_pairs(path, across_topics):
    """Every other pair is by one author. Across topics, only the others share their topic."""
    rows, rng = pl.read_parquet(path), np.random.default_rng(0)
    authors = rows["author"].to_numpy()
    is_same = authors[:, None] == authors
    allowed = ~np.eye(len(authors), dtype=bool)
    if across_topics:
        topics = rows["topic"].to_numpy()
        allowed &= is_same != (topics[:, None] == topics)
    kinds = (rng.choice(np.argwhere(allowed & kind), N_PAIRS // 2) for kind in (~is_same, is_same))
    return [rows["text"].gather(one).to_list() for both in zip(*kinds, strict=True) for one in both]


def verification(database, model, paths, across_topics):
    """The last file calibrates. The scores are means over the others."""
    truth = [{"id": number + 1, "same": bool(number % 2)} for number in range(N_PAIRS)]
    sets = [drawn_pairs(path, across_topics) for path in paths[:-1]]
    for name, keep in (
        (model, False),
        (model, True),
        ("masked-ngrams", False),
        ("char-ngrams", False),
    ):
        settings = {"truth": truth, "calibrate_on": paths[-1], "keep_typography": keep}
        scores = [vars(database.verify(name, pairs, **settings).scores) for pairs in sets]
        means = pl.DataFrame(scores).select("auc", "cllr", "n_abstentions").mean()
        yield {"model": name, "keep_typography": keep, **means.row(0, named=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--sets", type=Path, nargs="+", default=[], help="to cross-validate")
    parser.add_argument("--open-set", type=Path, help="a Parquet file of 50 texts an author")
    parser.add_argument("--pan", type=Path, help="an unpacked PAN attribution collection")
    parser.add_argument("--pairs", type=Path, nargs="+", help="to draw pairs from; to calibrate on")
    parser.add_argument("--across-topics", action="store_true", help="of the pairs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        database = Database(Path(empty) / "none.duckdb")  # so that no stored corpus calibrates
        if given.sets:
            rows = [against_the_svm(database, given.model, path) for path in given.sets]
            print_rows(pl.DataFrame(rows))
        if given.open_set:
            print_rows(pl.DataFrame([with_strangers(database, given.model, given.open_set)]))
        if given.pan:
            print_rows(pl.DataFrame(list(pan(database, given.model, given.pan))))
        if given.pairs:
            rows = verification(database, given.model, given.pairs, given.across_topics)
            print_rows(pl.DataFrame(list(rows)))


if __name__ == "__main__":
    main()
