"""What the cleaner has struck, as spans of the stored tokens."""

import polars as pl

from .setting import placed, sum_before

_row = pl.col("row")


def in_tokens(sentences: pl.DataFrame, struck: pl.DataFrame) -> pl.DataFrame:
    """What is `struck`, as spans: the first token's number `start`, and `n` tokens in all."""
    token, first, last = pl.col("token"), pl.col("first"), pl.col("last")
    length = token.str.len_chars().cast(pl.Int64)
    tokens = (
        sentences.select(token=pl.col("spaced_tokens").str.split(" "))
        .with_row_index("row")
        .filter(_row.is_in(struck["row"].implode()))
        .explode("token")
        .select(
            "row",
            start=sum_before(length),
            number=sum_before(pl.repeat(1, pl.len(), dtype=pl.Int32)),
        )
    )
    starts = placed(tokens, "start")
    # An end is the place after the last character.
    back = {"start": 0, "first": 0, "end": 1, "last": 1}
    numbers = {
        name: tokens["number"].gather(
            starts.search_sorted(placed(struck, name) - step, "right") - 1
        )
        for name, step in back.items()
    }
    held = sentences.select("author_id", "doc", "position", "n_tokens", "terms")[struck["row"]]
    ngram = pl.col("terms").str.split(" ").list.slice(first, last - first + 1).list.join(" ")
    return (
        struck.with_columns(**numbers)
        .hstack(held)
        .with_columns(n=pl.col("end") - pl.col("start") + 1, ngram=ngram)
        .drop("row", "end", "first", "last", "terms")
        .unique(["doc", "position", "start", "n", "rank", "ngram"], keep="first")
    )
