"""Putting a stand-in in the place of spans. It is the same for every author and every kind."""

import numpy as np
import polars as pl

from ..text.arrays import changes, marked, runs, spread
from ..text.normal_forms import in_form
from ..text.words import WORD_OR_MASK
from .chunks import Chunks

STAND_IN = "X"
WORDS_FOR_STAND_IN = 2  # with more, a sentence is one even if a long link was most of it

_token, _space, _is_cut, _row = map(pl.col, ("token", "space", "is_cut", "row"))


def masked(sentences: pl.DataFrame) -> pl.DataFrame:
    """The sentences (text, spaced_tokens, and spans of start and n) of which enough is left.

    The others, such as bylines and footers, go whole. `text` and `spaced_tokens` become what is
    left, `spans` the pieces of text that were cut, and `cut_tokens` their `n_tokens` tokens.
    """
    rows = sentences.with_row_index("row")
    found = _runs(rows)
    length, is_left = pl.col("length"), pl.col("is_left")
    sizes = found.group_by("row", maintain_order=True).agg(
        is_left=2 * (length * _is_cut).sum() < length.sum(),
        n_stand_ins=_is_cut.sum(),
        n_tokens=(pl.col("n") * _is_cut).sum().cast(pl.Int32),
    )
    doubtful = found.filter(~sizes["is_left"].gather(found["row"]), ~_is_cut)
    n_words = doubtful["token"].str.count_matches(r"[\p{L}\p{N}][^ ]*")
    n_kept = pl.Series(np.bincount(doubtful["row"], n_words, rows.height))
    sizes = sizes.with_columns(is_left | (n_kept > WORDS_FOR_STAND_IN * pl.col("n_stand_ins")))
    # An abbreviation's full stop may be the sentence's too. Marks alone need no stand-in.
    has_stop = _row.ne_missing(_row.shift(-1)) & _token.str.ends_with(".")
    stand_in = pl.when(pl.when(_is_cut).then(_token).str.contains(WORD_OR_MASK)).then(
        pl.lit(STAND_IN)
    )
    stop = pl.when(has_stop).then(pl.lit("."))
    text, tokens_left = (
        pl.when(_is_cut).then(pl.concat_str(stand_in, stop, separator=gap, ignore_nulls=True))
        .otherwise(name)
        for name, gap in (("text", ""), ("token", " "))
    )  # fmt: skip
    is_spaced = (pl.col("left") != "") | (_space != "")
    left = (
        found.filter(sizes["is_left"].gather(found["row"]))
        .with_columns(left=text, tokens_left=tokens_left)
        .with_columns(space=pl.when(is_spaced).then(_space).otherwise(pl.lit(" ")))
        .select(
            "row",
            text=pl.col("left") + _space,
            spaced_tokens=pl.when(pl.col("left") != "").then("tokens_left"),
            spans=pl.when(_is_cut).then("text"),
            cut_tokens=pl.when(_is_cut).then(_token),
        )
        .group_by("row", maintain_order=True)
        .all()
        .with_columns(
            pl.col("text").list.join("").str.strip_chars(),
            pl.col("spaced_tokens", "cut_tokens").list.join(" "),
            pl.col("spans").list.drop_nulls(),
        )
    )
    unchanged = rows.drop("text", "spaced_tokens", "spans").with_columns(sizes["n_tokens"])
    return unchanged.join(left, on="row", maintain_order="left").drop("row")


def _runs(rows: pl.DataFrame) -> pl.DataFrame:
    """Each run of `n` tokens that are cut or kept, as `text` and as `token`s, and its `space`."""
    tokens = Chunks.of(rows["spaced_tokens"])
    text = Chunks.of_text(rows.select(in_form(pl.col("text"), "NFC")).to_series())
    spans = rows["row", "spans"].explode("spans").unnest("spans").drop_nulls()
    starts = tokens.firsts.take(spans["row"].to_numpy()) + spans["start"].to_numpy()
    is_cut = marked(tokens.firsts[-1], spread(starts, spans["n"].to_numpy()))
    firsts, n = runs(changes(is_cut) | marked(len(is_cut), tokens.firsts[:-1]))
    row = tokens.firsts.searchsorted(firsts, "right") - 1
    first, beyond = tokens.place(row, firsts), tokens.place(row, firsts + n)
    start, end = text.offset(row, first), text.offset(row, beyond - 1) + 1
    return pl.DataFrame(
        {
            "row": row.astype(np.uint32),
            "is_cut": is_cut.take(firsts),
            "n": n,
            "length": beyond - first,
            "token": tokens.joined(row, firsts, n),
            "text": text.sliced(row, start, end),
            "space": text.sliced(row, end, np.roll(start, -1)),  # none after a row's last
        }
    )
