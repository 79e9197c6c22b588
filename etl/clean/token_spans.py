"""What the cleaner has struck, as spans of the stored tokens."""

import polars as pl

from ..text.normal_forms import INVISIBLE
from .chunks import Chunks


def in_tokens(sentences: pl.DataFrame, struck: pl.DataFrame) -> pl.DataFrame:
    """What is `struck`, as spans: the first token's number `start`, and `n` tokens in all."""
    struck = struck.sort("row", maintain_order=True)
    held, rows = sentences[struck["row"].unique(maintain_order=True)], struck["row"].rle_id()
    shown = held["spaced_tokens"].str.replace_all(INVISIBLE, "")
    tokens, terms, at = Chunks.of(shown), Chunks.of(held["terms"]), rows.to_numpy()
    # An end is the place after the last character.
    start, first, end, last = (
        tokens.holding(at, struck[name].to_numpy().astype(int) - back) - tokens.firsts.take(at)
        for name, back in {"start": 0, "first": 0, "end": 1, "last": 1}.items()
    )
    return (
        struck.select("rank", "kind", "clue")
        .hstack(held["author_id", "doc", "position", "n_tokens"][rows])
        .with_columns(
            start=pl.Series(start, dtype=pl.Int32),
            n=pl.Series(end - start + 1, dtype=pl.Int32),
            ngram=terms.joined(at, terms.firsts.take(at) + first, last - first + 1),
        )
        .unique(["doc", "position", "start", "n", "rank", "ngram"], keep="first")
    )
