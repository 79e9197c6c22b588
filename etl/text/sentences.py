"""Where sentences end, decided on the token stream of many documents at once."""

import polars as pl
import pyarrow as pa

from ...settings.etl import TextSettings
from .stops import ahead, mark_stops, with_list_items
from .token_kinds import BITS, kinds_of
from .token_stream import TokenStream
from .tokenizer import SPACE

LINE_BREAK = r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]"
WRAP_WIDTHS = (20, 160)  # the columns at which text is plausibly hard-wrapped
FULL_LINE = 0.8  # of the width, with the next word on it
WRAPPED_SHARE = 0.3  # of a document's full lines break off before a lower-case word
LOWER_LINES = 0.1  # of the lines of a document in capitals may have a lower-case word
TIGHT_SHARE = 0.8  # of its lines that break off leave no room for the next word


def split_sentences(texts: pl.Series, settings: TextSettings) -> pl.DataFrame:
    """A row per sentence, in order. `doc` is the index of its text, which must not be blank."""
    tokens = TokenStream.of(texts, settings)
    stream = mark_stops(_described(tokens, settings), settings["lang"])
    ends = stream["stop"] | stream["last"] | _line_ends(stream, settings)
    ends = with_list_items(stream, ends)
    return _gather(tokens, _starts(ends, settings["max_sentence_tokens"]))


def leading_space(texts: pl.Expr) -> pl.Expr:
    return texts.str.extract(rf"^[{SPACE}]*", 0)


def _described(tokens: TokenStream, settings: TextSettings) -> pl.DataFrame:
    """For each token, all that the rules look at. Its kinds travel as the bits of one number."""
    token, space, doc = pl.col("token"), pl.col("space"), pl.col("doc")
    tested = tokens.table.select(token.unique()).with_columns(kinds=kinds_of(token, settings))
    breaks = space.str.count_matches(LINE_BREAK) + space.str.count_matches("\u2029")
    described = tokens.table.select(
        pl.col("width").cast(pl.UInt16),
        kinds=token.replace_strict(tested["token"], tested["kinds"]),
        number=token.str.strip_suffix(".").cast(pl.Int16, strict=False).fill_null(0),
        spaced=(space != "").cast(pl.UInt8),
        breaks=breaks.clip(upper_bound=2).cast(pl.UInt8),
    )
    return (
        described[tokens.rows]
        .with_columns(tokens.docs)
        .with_columns(
            **{kind: pl.col("kinds") & bit != 0 for kind, bit in BITS.items()},
            spaced=pl.col("spaced") != 0,
            last=doc.ne_missing(doc.shift(-1)),
        )
    )


def _line_ends(stream: pl.DataFrame, settings: TextSettings) -> pl.Series:
    """Whether each token is followed by a line break that ends a sentence."""
    if settings["lines"] != "auto":
        return stream["breaks"] >= (2 if settings["lines"] == "wrapped" else 1)
    length = pl.col("length")
    width = length.quantile(0.9, "higher").over("doc")
    wraps_in_lower_case = pl.col("broken").filter("full").mean() >= WRAPPED_SHARE
    # Capitals do not show that a sentence goes on, so the lines must be as a machine fills them.
    is_open = ~pl.col("stop") & pl.col("next_upper")
    wraps_in_capitals = (
        pl.col("in_capitals")
        & pl.col("has_stops")
        & ((is_open & pl.col("full")).sum() >= 2)
        & (pl.col("tight").filter(is_open).mean() >= TIGHT_SHARE)
    )
    wraps = (
        stream.select(
            "doc",
            "breaks",
            "last",
            "stop",
            index=pl.int_range(pl.len()),
            column=(pl.col("width") + pl.col("spaced")).cast(pl.UInt32).cum_sum(),
            next_width=pl.col("width").shift(-1, fill_value=0),
            next_lower=ahead("lower"),
            next_caseless=ahead("caseless"),
            next_upper=ahead("upper"),
            n_lower=pl.col("lower").cum_sum(),
            n_stops=pl.col("stop").cum_sum(),
        )
        .filter((pl.col("breaks") > 0) | pl.col("last"))
        .with_columns(
            length=_in_line("column"), n_lower=_in_line("n_lower"), n_stops=_in_line("n_stops")
        )
        .with_columns(
            full=width.is_between(*WRAP_WIDTHS)
            & (length + pl.col("next_width") >= FULL_LINE * width),
            tight=length + pl.col("next_width") >= width - 1,
            in_capitals=(pl.col("n_lower") > 0).mean().over("doc") <= LOWER_LINES,
            has_stops=pl.col("n_stops").sum().over("doc") > 0,
        )
        .filter(pl.col("breaks") == 1, ~pl.col("last"))
        .with_columns(broken=~pl.col("stop") & (pl.col("next_lower") | pl.col("next_caseless")))
        .filter(wraps_in_lower_case.over("doc") | wraps_in_capitals.over("doc"))
        # Even in wrapped text a short line, such as a byline, was ended on purpose.
        .filter(pl.col("full") | pl.col("next_lower"))
    )
    return (stream["breaks"] > 0).scatter(wraps["index"], False)


def _in_line(running_total: str) -> pl.Expr:
    return pl.col(running_total) - pl.col(running_total).shift(1, fill_value=0)


def _starts(ends: pl.Series, max_tokens: int) -> pl.Series:
    """The index of each sentence's first token, with overlong sentences cut."""
    after = ends.arg_true().cast(pl.Int64) + 1
    return pl.int_ranges(after.shift(1, fill_value=0), after, max_tokens, eager=True).explode()


def _gather(tokens: TokenStream, starts: pl.Series) -> pl.DataFrame:
    bounds = pl.concat([starts, pl.Series([len(tokens.rows)])])
    space_after = tokens.table["space"].gather(tokens.rows.gather(bounds.slice(1) - 1))
    # Lists over the tokens' own buffer: no grouping, and no copy.
    values = tokens["token"].rechunk().to_arrow(compat_level=pl.CompatLevel.newest())
    return pl.DataFrame(
        {
            "doc": tokens.docs.gather(starts),
            "n_tokens": bounds.diff().slice(1).cast(pl.Int32),
            "text": tokens.written(starts).str.strip_suffix(space_after),
            "space_after": space_after,
            "tokens": pl.Series(pa.LargeListArray.from_arrays(bounds.to_arrow(), values)),
        }
    )
