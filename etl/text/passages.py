"""Long texts as passages of about equal length in characters, which the answers compare."""

from collections.abc import Sequence
from itertools import pairwise

import polars as pl

PASSAGE_CHARS = 10_000


def n_passages(size: int = PASSAGE_CHARS) -> pl.Expr:
    return (pl.col("text").str.len_chars() // size).clip(lower_bound=1)


def passages(documents: pl.DataFrame, counts: pl.Expr) -> pl.DataFrame:
    """Each row once for each of that many equal parts of its text."""
    cut = [
        _equal_parts(text, count)
        for text, count in documents.select(pl.col("text"), count=counts).iter_rows()
    ]
    return documents.with_columns(text=pl.Series(cut, dtype=pl.List(pl.String))).explode("text")


def _equal_parts(text: str, count: int) -> Sequence[str]:
    """Cut at a space, where the script has one nearby."""
    size = len(text) // count
    aims = range(size, size * count, size) if count > 1 else []
    cuts = [0, *(max(aim, text.find(" ", aim, aim + min(size, 40))) for aim in aims), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
