"""`attribute` on hard cases: strangers, disguises, and candidates with unequal amounts of text.

python benchmarks/candidates.py CORPORA          the figures of docs/attribution.md
python benchmarks/candidates.py CORPORA --fit    the weights in answers/attribute/strangers.py
"""

import sys
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl
from halves import NAMES, NTH, excerpts, half
from sklearn.linear_model import LogisticRegression

from blackgram import Database
from blackgram.answers.attribute.strangers import StrangerDetector
from blackgram.commands.output import print_rows

N_PROBLEMS, N_STRANGERS, N_FOREIGN, SURE = 30, 10, 3, 0.8
DATABASE = Database("none.duckdb")


def of_mixed_kinds(corpora, is_test):
    """So that a stranger is far nearer to one candidate than to the others."""
    parts = {name: half(corpora, name, is_test).filter(kind="own") for name in NAMES}
    parts["novels"] = excerpts(parts["novels"], [5000], 4, np.random.default_rng(0))
    return pl.concat(
        rows.with_columns(pl.col("author", "doc_id") + name, corpus=pl.lit(name))
        for name, rows in parts.items()
    )


def problems(corpora, is_test, rng, sizes):
    """Each with its corpus's name. A foreign text is a stranger's, from another corpus."""
    mixed = of_mixed_kinds(corpora, is_test)
    for name in NAMES:
        rows = half(corpora, name, is_test)
        for n in range(N_PROBLEMS):
            is_one_work = not is_test and n % 5 == 0 and name in ("essays", "novels")
            known, unknown = problem(name, rows, rng, sizes[n % len(sizes)], is_one_work)
            others = mixed.filter(pl.col("corpus") != name).sample(N_FOREIGN, seed=n)
            foreign = others.with_columns(kind=pl.lit("foreign")).select(unknown.columns)
            yield name, (known, pl.concat([unknown, foreign]))
    for n in range(N_PROBLEMS):
        kinds = rng.choice(NAMES, 2 + n % 4, replace=False).tolist()
        rows = mixed.filter(pl.col("corpus").is_in(kinds))
        yield "mixed", problem("mixed", rows, rng, len(kinds))


def problem(name, rows, rng, n_candidates, is_one_work=False):
    """Known and unknown texts. An unknown one's `kind` is own, disguised or stranger."""
    if name == "novels":
        rows = excerpts(rows, [rng.choice([3000, 6000, 25_000])], 3, rng)
    rows = rows[rng.permutation(rows.height)]
    authors = rows["author"].unique(maintain_order=True)
    if name == "mixed":
        authors = rows.unique("corpus", keep="first", maintain_order=True)["author"]
    else:
        authors = authors[: min(n_candidates, len(authors) - 2)]
    is_candidate = pl.col("author").is_in(authors.implode())
    own = rows.filter(is_candidate, kind="own")
    topic = pl.int_range(pl.len()).min().over("author", "topic").rank("dense").over("author")
    own = own.with_columns(nth=topic).with_columns(n=pl.max("nth").over("author"))
    is_asked = pl.when(n=1).then(NTH < 3).otherwise(pl.col("nth") <= (pl.col("n") // 3).clip(1))
    known = own.filter(~is_asked)
    if is_one_work:
        known = known.filter(pl.col("nth") == pl.col("n")).with_columns(work="author")
    elif name == "novels":
        known = known.with_columns(work="topic")
    unknown = [
        own.filter(is_asked).filter(NTH < 3).select(rows.columns),
        rows.filter(is_candidate, pl.col("kind").is_in(["imitation", "obfuscation"])).with_columns(
            kind=pl.lit("disguised")
        ),
        rows.filter(~is_candidate, kind="own")
        .head(N_STRANGERS)
        .with_columns(kind=pl.lit("stranger")),
    ]
    return known.filter(NTH.lt(rng.choice([5, 10, 20]))), pl.concat(unknown)


def answered(known, unknown):
    group_by = "work" if "work" in known else None
    found = DATABASE.attribute(None, known, unknown.select("doc_id", "text"), group_by=group_by)
    closed = found.rows.drop_nulls("author").unique("doc_id", keep="first", maintain_order=True)
    return unknown.select(
        "kind",
        answer=found.answers["author"],
        is_right=closed["author"] == pl.col("author"),
        probability=closed["probability"],
    )


def figures(corpora):
    rows = pl.concat(
        answered(*texts).with_columns(corpus=pl.lit(name))
        for name, texts in problems(corpora, True, np.random.default_rng(0), (2, 3, 4, 5))
    )
    is_right, is_sure, kind = pl.col("is_right"), pl.col("probability") >= SURE, pl.col("kind")
    measures = {
        "own_texts": (kind == "own").sum(),
        "favourite": is_right.filter(kind == "own").mean(),
        "answer": (is_right & pl.col("answer").is_not_null()).filter(kind == "own").mean(),
        "sure_right": (is_right & is_sure).filter(kind == "own").mean(),
        "sure_wrong": (~is_right & is_sure).filter(kind == "own").mean(),
        "stranger_sure": is_sure.filter(kind == "stranger").mean(),
        "stranger_none": pl.col("answer").is_null().filter(kind == "stranger").mean(),
        "foreign_sure": is_sure.filter(kind == "foreign").mean(),
        "disguise_sure": (~is_right & is_sure).filter(kind == "disguised").mean(),
    }
    both = pl.concat([rows, rows.with_columns(corpus=pl.lit("all"))])
    print_rows(both.group_by("corpus", maintain_order=True).agg(**measures))


def unequal(corpora):
    """30 known posts against 3 and 3. If that is no lead, each rival gets half of the errors."""
    rng, blogs, errors = np.random.default_rng(0), half(corpora, "blogs", is_test=True), []
    for _ in range(N_PROBLEMS):
        large, *small = rng.choice(blogs["author"].unique().sort(), 3, replace=False).tolist()
        rows = blogs[rng.permutation(blogs.height)].filter(pl.col("author").is_in([large, *small]))
        known = rows.filter(pl.when(author=large).then(30).otherwise(3) > NTH)
        unknown = rows.filter(NTH >= 40).filter(pl.col("author") != large)
        found = DATABASE.attribute(None, known, unknown, open_set=False).answers["author"]
        errors += (found.filter(found != unknown["author"]) == large).to_list()
    print(f"Of the small authors' {len(errors)} errors, {sum(errors)} go to the large one.")


def tuning_signs(corpora):
    """A disguised text counts as a stranger's where its favourite is wrong."""
    rng, found = np.random.default_rng(0), []
    for name, texts in problems(corpora, False, rng, (2, 3, 4, 5, 2, 3, 14)):
        how = {"autospec": True, "side_effect": StrangerDetector.chances}
        with mock.patch.object(StrangerDetector, "chances", **how) as spy:
            answers = answered(*texts)
        signs = spy.call_args_list[0].args[1]
        found.append(answers.with_columns(signs=signs, corpus=pl.lit(name)))
    return pl.concat(found)


def fit(rows):
    rows = rows.filter((pl.col("kind") != "disguised") | ~pl.col("is_right"))
    regression = LogisticRegression(C=100, class_weight="balanced", fit_intercept=False)
    print(
        regression.fit(rows["signs"].to_numpy(), rows["kind"] != "own").coef_[0].round(2).tolist()
    )


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fit(tuning_signs(Path(sys.argv[1])))
    else:
        figures(Path(sys.argv[1]))
        unequal(Path(sys.argv[1]))
