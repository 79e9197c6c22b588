"""Where sentences end, decided on the token stream of many documents at once."""

import numpy as np
import polars as pl
import pyarrow as pa

from ...settings.etl import TextSettings
from .stops import mark_stops, with_list_items
from .token_kinds import BITS
from .token_stream import TokenStream
from .tokenizer import SPACE

WRAP_WIDTHS = (20, 160)  # the columns at which text is plausibly hard-wrapped
FULL_LINE = 0.8  # of the width, with the next word on it
WRAPPED_SHARE = 0.3  # of a document's full lines break off before a lower-case word
LOWER_LINES = 0.1  # of the lines of a document in capitals may have a lower-case word
TIGHT_SHARE = 0.8  # of its lines that break off leave no room for the next word


def split_sentences(texts: pl.Series, settings: TextSettings) -> pl.DataFrame:
    """As `spaced_sentences`, with a list of `tokens`."""
    sentences = spaced_sentences(texts, settings)
    return sentences.with_columns(tokens=pl.col("spaced_tokens").str.split(" "))


def spaced_sentences(texts: pl.Series, settings: TextSettings) -> pl.DataFrame:
    """A row per sentence, in order. `doc` is the index of its text, which must not be blank."""
    tokens = TokenStream.of(texts, settings)
    stream = mark_stops(_described(tokens), settings["lang"])
    ends = stream["stop"] | stream["last"] | _line_ends(tokens, stream, settings)
    bounds = _bounds(with_list_items(tokens, stream, ends), settings["max_sentence_tokens"])
    text, space_after = tokens.written(bounds)
    return pl.DataFrame(
        {
            "doc": tokens.docs(bounds[:-1]),
            "n_tokens": np.diff(bounds).astype(np.int32),
            "text": text,
            "space_after": space_after,
            "spaced_tokens": tokens.spelled(bounds),
        }
    )


def leading_space(texts: pl.Expr) -> pl.Expr:
    return texts.str.extract(rf"^[{SPACE}]*", 0)


def _described(tokens: TokenStream) -> pl.DataFrame:
    """For each token, all that the rules look at. These are columns of bits, which are quick."""
    tests = {kind: pl.col("kinds") & bit != 0 for kind, bit in BITS.items()} | {
        "spaced": pl.col("space_bytes") > 0,
        "line_break": pl.col("breaks") > 0,
        "blank_line": pl.col("breaks") > 1,
    }
    # Eight tests travel from the table to the tokens in one byte.
    packed = np.packbits(tokens.table.select(**tests).to_numpy(order="c"), 1, "little")
    planes = packed.T.copy().take(tokens.rows, axis=1)
    last = np.zeros(len(tokens), bool)
    last[tokens.text_bounds[1:] - 1] = True
    columns = {name: planes[n // 8] & (1 << n % 8) for n, name in enumerate(tests)}
    return pl.DataFrame({name: _bits(one) for name, one in (columns | {"last": last}).items()})


def _bits(values: np.ndarray) -> pl.Series:
    bitmap = pa.py_buffer(np.packbits(values, bitorder="little"))
    return pl.Series(pa.Array.from_buffers(pa.bool_(), len(values), [None, bitmap]))


def _line_ends(tokens: TokenStream, stream: pl.DataFrame, settings: TextSettings) -> pl.Series:
    """Whether each token is followed by a line break that ends a sentence."""
    if settings["lines"] == "wrapped":
        return stream["blank_line"]
    if settings["lines"] == "breaks" or stream["line_break"].equals(stream["blank_line"]):
        return stream["line_break"]
    length = pl.col("length")
    width = length.quantile(0.9, "higher").over("doc")
    wraps_in_lower_case = pl.col("broken").filter("full").mean() >= WRAPPED_SHARE
    # Capitals do not show that a sentence goes on, so the lines must be as a machine fills them.
    is_open = ~pl.col("stop") & pl.col("next_upper")
    wraps_in_capitals = (
        pl.col("in_capitals")
        & ((is_open & pl.col("full")).sum().over("doc") >= 2)
        & (pl.when(is_open).then("tight").mean().over("doc") >= TIGHT_SHARE)
    )
    wraps = (
        _lines(tokens, stream)
        .with_columns(width=width)
        .with_columns(
            full=pl.col("width").is_between(*WRAP_WIDTHS)
            & (length + pl.col("next_width") >= FULL_LINE * pl.col("width")),
            tight=length + pl.col("next_width") >= pl.col("width") - 1,
            in_capitals=(pl.col("has_lower").mean().over("doc") <= LOWER_LINES)
            & pl.col("has_stop").any().over("doc"),
        )
        .filter(~pl.col("blank_line"), ~pl.col("last"))
        .with_columns(broken=~pl.col("stop") & (pl.col("next_lower") | pl.col("next_caseless")))
        .filter(wraps_in_lower_case.over("doc") | wraps_in_capitals)
        # Even in wrapped text a short line, such as a byline, was ended on purpose.
        .filter(pl.col("full") | pl.col("next_lower"))
    )
    return stream["line_break"].clone().scatter(wraps["index"], False)


def _lines(tokens: TokenStream, stream: pl.DataFrame) -> pl.DataFrame:
    """A row for each line, with the `index` of its last token."""
    ends = (stream["line_break"] | stream["last"]).arg_true().to_numpy().astype(np.intp)
    bounds = np.r_[0, ends + 1]
    after = np.minimum(ends + 1, len(tokens) - 1)
    return stream.select("blank_line", "last", "stop")[ends].with_columns(
        *stream.select("lower", "caseless", "upper")[after].select(pl.all().name.prefix("next_")),
        index=ends,
        doc=tokens.docs(ends),
        length=tokens.sums(pl.col("width") + (pl.col("space_bytes") > 0), bounds),
        next_width=tokens.each(pl.col("width"), after) * (ends < after),
        has_lower=np.logical_or.reduceat(stream["lower"].to_numpy(), bounds[:-1]),
        has_stop=np.logical_or.reduceat(stream["stop"].to_numpy(), bounds[:-1]),
    )


def _bounds(ends: pl.Series, max_tokens: int) -> np.ndarray:
    """The index of each sentence's first token, with overlong sentences cut; and of the end."""
    after = ends.arg_true().cast(pl.Int64) + 1
    starts = pl.int_ranges(after.shift(1, fill_value=0), after, max_tokens, eager=True).explode()
    return np.r_[starts.to_numpy(), len(ends)]
