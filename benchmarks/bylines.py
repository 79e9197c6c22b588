"""A corpus with a byline at the top of every document: a leak that is known to be there.

python benchmarks/bylines.py CORPUS.parquet OUT.parquet
"""

import sys

import polars as pl

SYLLABLES = dict(enumerate(["ba", "de", "fi", "go", "ku", "la", "me", "ni", "ro", "su"]))


def with_bylines(documents: pl.DataFrame) -> pl.DataFrame:
    """Each author gets a made-up name, with a syllable for each digit of their number."""
    number = (pl.col("author").rank("dense") + 100).cast(pl.String)
    name = number.str.replace_many(list(map(str, SYLLABLES)), list(SYLLABLES.values()))
    byline = pl.format("Posted by {}.\n\n", name.str.to_titlecase())
    return documents.with_columns(text=byline + pl.col("text"))


if __name__ == "__main__":
    with_bylines(pl.read_parquet(sys.argv[1])).write_parquet(sys.argv[2])
