"""Texts in which only the function words and the marks are left.

She walked to Anna's in 1920, slowly.
masked     She _ to X's in 0 , _ .
endings    She _d to X's in 0 , _y .
shapes     X … X … 0 , … .
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...etl.text.words import CONTRACTED_WORD, WORD
from .function_words import function_words

SYMBOL_BITS = 11
START, UNSEEN = range(2)  # the symbols before a sentence, and of what the known texts never have
LONGEST_WORD = 14
LONGEST_QUOTATION = 100  # tokens: a mark that is left open does not quieten all the rest
LONGEST_SENTENCE = 100  # tokens, for texts that have no stops
QUOTED_SAY = 1 / 3  # between 0, best on the tuning news, and 1, best on the novels' dialogue
READINGS = ("masked", "endings", "shapes", "lengths")
# Only --keep-typography leaves line ends.
_PIECE = rf"[^\S\n]*(?:{CONTRACTED_WORD}|\S|\n)"
_TOKEN, _ROW = pl.col("token"), pl.col("row")


@dataclass(frozen=True)
class Masks:
    kept: pl.Series
    symbols: pl.Series  # their places are their numbers

    @classmethod
    def of(cls, tokens: pl.DataFrame) -> "Masks":
        words = tokens.filter(_TOKEN.str.contains(r"^\pL")).select(
            "row", word=_TOKEN.str.to_lowercase(), is_capital=_TOKEN.str.contains(r"^\p{Lu}")
        )
        kept = function_words(words)
        spellings = _spellings(tokens.group_by("token", "is_inside").len(), kept)
        uses = spellings.unpivot(READINGS, index="len").group_by("value").agg(pl.sum("len"))
        commonest = uses.top_k(2**SYMBOL_BITS - 2, by=["len", "value"])["value"]
        return cls(kept, pl.concat([pl.Series(["", "�"]), commonest.sort()]))

    def read(self, tokens: pl.DataFrame) -> pl.DataFrame:
        """The tokens, with a symbol's number in each of the READINGS."""
        known = self.symbols[2:]
        numbers = pl.col(READINGS).replace_strict(
            known, np.arange(len(known)) + 2, default=UNSEEN, return_dtype=pl.Int16
        )
        spellings = _spellings(tokens.select("token", "is_inside").unique(), self.kept)
        return tokens.join(
            spellings.with_columns(numbers), ["token", "is_inside"], maintain_order="left"
        ).drop("token", "is_inside")


def tokens_of(strings: Sequence[str] | pl.Series) -> pl.DataFrame:
    """A row for each word or mark: its text's `row`, its `sentence`, and how much `say` it has.

    Its `piece` is as written, with the space before it.
    """
    texts = pl.DataFrame({"text": strings}, {"text": pl.String}).with_row_index("row")
    pieces = texts.select("row", piece=pl.col("text").str.extract_all(_PIECE)).explode("piece")
    token = pl.col("piece").str.replace("\n", "¶", literal=True).str.strip_chars()
    tokens = pieces.drop_nulls().with_columns(token=token)
    is_first, is_stop = _ROW.ne_missing(_ROW.shift()), pl.col("is_stop")
    opens = is_first | (is_stop.shift() & ~is_stop)
    place = pl.int_range(pl.len())
    in_sentence = place - pl.when(opens).then(place).forward_fill()
    return (
        tokens.with_columns(
            is_word=_TOKEN.str.contains(WORD), is_stop=_TOKEN.str.contains(r"^\p{STerm}")
        )
        .with_columns(
            is_inside=~is_first & (pl.col("is_word") | _TOKEN.is_in([",", ";", "-"])).shift(),
            sentence=(in_sentence % LONGEST_SENTENCE == 0).cum_sum(),
            say=pl.when(_is_quoted(is_first)).then(QUOTED_SAY).otherwise(1).cast(pl.Float32),
        )
        .drop("is_stop")
    )


def _is_quoted(is_first: pl.Expr) -> pl.Expr:
    """Quoted words may be someone else's."""
    is_quote, is_spaced = _TOKEN.is_in(list('"“”')), pl.col("piece") != _TOKEN
    opens = is_quote & (is_first | is_spaced) & ~is_spaced.shift(-1)
    place = pl.when(is_quote | is_first).then(pl.int_range(pl.len()))
    bounds = pl.when(place.is_not_null())
    return (
        ~is_quote
        & bounds.then(opens).forward_fill()
        & bounds.then(~is_first).backward_fill()
        & (place.backward_fill() - place.forward_fill() <= LONGEST_QUOTATION)
    ).fill_null(False)


def _spellings(tokens: pl.DataFrame, kept: pl.Series) -> pl.DataFrame:
    """Each of the READINGS of some distinct tokens."""
    parts = _TOKEN.str.extract_groups(r"^(.+?)(['’].+)?$").struct
    head, tail = parts[0], parts[1].fill_null("")
    is_mark, is_small = ~_TOKEN.str.contains(WORD), pl.col("shapes") == "…"
    shape = (
        pl.when(is_mark)
        .then(_TOKEN)
        .when(head.str.contains(r"^\pN"))
        .then(pl.lit("0"))
        .when(head.str.contains(r"^\p{Lu}{2,}$"))
        .then(pl.lit("XX"))
        .when(head.str.contains(r"^\p{Lu}"))
        .then(pl.lit("X"))
        .otherwise(pl.lit("…"))
    )
    # Within a sentence, "May" and "US" are names.
    may_stay = is_small | (head == "I") | ((pl.col("shapes") == "X") & ~pl.col("is_inside"))
    is_elided = is_small & (tail != "") & (head.str.len_chars() <= 2)  # l'homme
    stays = _is_among(head, kept) | _is_among(head + "'", kept) | tail.is_in(["'t", "’t"])
    rest = pl.when((tail.str.len_chars() <= 3) | _is_among(tail.str.slice(1), kept)).then(tail)
    masked = pl.when(is_mark | (may_stay & stays) | is_elided).then(head).otherwise(
        pl.col("shapes").replace("…", "_")
    ) + rest.otherwise(pl.lit("'_"))
    has_ending = (masked == "_") & ~is_mark & (_TOKEN.str.len_chars() > 1)
    return tokens.with_columns(shapes=shape).with_columns(
        masked=masked,
        endings=pl.when(has_ending).then("_" + _TOKEN.str.tail(1)).otherwise(masked),
        lengths=pl.format("{}-letter word", _TOKEN.str.len_chars().clip(0, LONGEST_WORD)),
    )


def _is_among(words: pl.Expr, kept: pl.Series) -> pl.Expr:
    return words.str.to_lowercase().is_in(kept.implode())
