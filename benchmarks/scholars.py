"""The default method on the classic cases: the figures of docs/attribution.md.

python benchmarks/scholars.py federalist.parquet novels.parquet pan18/
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl

from blackgram import Database

_NTH = pl.int_range(pl.len()).over("author")


def federalist(database, papers):
    known, disputed = (
        papers.filter(pl.col("author") != "disputed"),
        papers.filter(author="disputed"),
    )
    for name, texts in (
        ("all", known),
        ("single", known.filter(~pl.col("author").str.contains(" "))),
    ):
        for open_set in (False, True):
            answers = database.attribute(None, texts, disputed, open_set=open_set).answers
            print(f"{name} authors, {open_set=}: Madison {answers.filter(author='Madison').height}")


def novels(database, rows):
    """Each of an author's three novels is the unknown one in turn."""
    for nth in range(3):
        unknown = rows.filter(nth == _NTH)
        found = database.attribute(None, rows.filter(nth != _NTH), unknown).answers
        marked = found.with_columns(is_right=found["author"] == unknown["author"])
        gap = (pl.sum("probability") - pl.sum("is_right")).abs()
        gaps = marked.group_by((pl.col("probability") * 10).floor()).agg(gap=gap)["gap"]
        error = gaps.sum() / len(found)
        print(f"novel {nth + 1}: {marked['is_right'].sum()} right, error {error:.3f}")


def pan(database, folder, scratch):
    """Then without every third candidate, whose texts become a stranger's."""
    print(f"PAN: {database.attribute_pan(None, folder, scratch / 'out').macro_f1:.3f}")
    fewer = Path(shutil.copytree(folder, scratch / "fewer"))
    for path in fewer.glob("*/problem-info.json"):
        info, truth = (
            json.loads(one.read_text()) for one in (path, path.with_name("ground-truth.json"))
        )
        gone = [one["author-name"] for one in info["candidate-authors"][1::3]]
        del info["candidate-authors"][1::3]
        for one in truth["ground_truth"]:
            one["true-author"] = "<UNK>" if one["true-author"] in gone else one["true-author"]
        path.write_text(json.dumps(info))
        path.with_name("ground-truth.json").write_text(json.dumps(truth))
    for open_set in (False, True):
        solved = database.attribute_pan(None, fewer, scratch / "out", open_set=open_set)
        print(f"PAN with strangers, {open_set=}: {solved.macro_f1:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        database = Database(Path(empty) / "none.duckdb")
        federalist(database, pl.read_parquet(sys.argv[1]))
        novels(database, pl.read_parquet(sys.argv[2]))
        pan(database, Path(sys.argv[3]), Path(empty))
