"""`attribute --rolling` on texts by one hand, and on splices of two.

python benchmarks/splices.py CORPORA          the figures of docs/attribution.md
python benchmarks/splices.py CORPORA --tune   the same on the tuning halves
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from halves import NTH, half

from blackgram import Database
from blackgram.commands.output import print_rows

DATABASE = Database("none.duckdb")


def problems(corpora, is_test):
    """Each with its name, known texts, texts by one hand, and the length of a splice's parts."""
    novels = half(corpora, "novels", is_test)
    for size, turn in (20_000, 0), (10_000, 1):
        yield (
            f"novels, parts of {size:,}",
            novels.filter(turn != NTH),
            novels.filter(turn == NTH),
            size,
        )
    few = novels.with_columns(third=pl.col("author").rank("dense") % 4).partition_by("third")
    for rows in few:
        yield "novels, four candidates", rows.filter(NTH != 2), rows.filter(NTH == 2), 15_000
    papers = pl.read_parquet(corpora / "federalist.parquet").select("doc_id", "author", "text")
    papers = papers.filter(pl.col("author").is_in(["Hamilton", "Madison", "Jay"]))
    for turn in range(is_test, 6, 2):
        is_asked = turn == NTH % 6
        yield "Federalist", papers.filter(~is_asked), papers.filter(is_asked), 6000
    for name in ("reuters", "news"):
        rows = half(corpora, name, is_test).filter(pl.col("author").rank("dense") <= 8)
        joined = rows.filter(NTH >= 14).group_by("author", maintain_order=True)
        yield name, rows.filter(NTH < 14), joined.agg(pl.col("text").head(8).str.join(" ")), 8000


def asked_of(whole, size):
    """Those texts, and splices of three equal parts, of which the second is by another author."""
    rng, rows = np.random.default_rng(0), whole.select("author", "text").rows()
    made = [(text, author, author) for author, text in rows]
    for outer, one in rows:
        others = [row for row in rows if row[0] != outer and len(row[1]) >= size]
        if others and len(one) >= 2 * size:
            inner, other = others[rng.integers(len(others))]
            made.append(
                (one[:size] + " " + other[:size] + " " + one[size : 2 * size], outer, inner)
            )
    texts = pl.DataFrame(made, ["text", "outer", "inner"], orient="row")
    return texts.with_columns(doc_id=pl.int_range(pl.len()).cast(pl.String))


def windows(known, whole, size):
    """A window goes by its middle."""
    asked = asked_of(whole, size)
    found = DATABASE.attribute(None, known, asked["doc_id", "text"], rolling=True, top=1)
    part = (pl.col("start_char") + pl.col("end_char")) // 2 // size
    rows = found.rows.join(asked, "doc_id").group_by("doc_id")
    return rows.agg(
        is_splice=(pl.col("outer") != pl.col("inner")).first(),
        has_change=pl.n_unique("author") > 1,
        right=pl.col("author")
        .eq_missing(pl.when(part == 1).then("inner").otherwise("outer"))
        .mean(),
    )


if __name__ == "__main__":
    found = pl.concat(
        windows(*texts).with_columns(case=pl.lit(name))
        for name, *texts in problems(Path(sys.argv[1]), "--tune" not in sys.argv)
    )
    is_splice = pl.col("is_splice")
    both = pl.concat([found, found.with_columns(case=pl.lit("all"))])
    figures = both.group_by("case", maintain_order=True).agg(
        by_one_hand=(~is_splice).sum(),
        false_changes=pl.col("has_change").filter(~is_splice).sum(),
        splices=is_splice.sum(),
        windows_right=pl.col("right").filter(is_splice).mean(),
    )
    print_rows(figures)
