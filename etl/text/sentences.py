"""Where sentences end, decided on the token stream of many documents at once."""

import polars as pl
import pyarrow as pa

from ...settings.etl import TextSettings
from .token_stream import TokenStream
from .tokenizer import SPACE

LINE_BREAK = r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]"
WRAP_WIDTHS = (20, 160)  # the columns at which text is plausibly hard-wrapped
FULL_LINE = 0.8  # of the width, with the next word on it
WRAPPED_SHARE = 0.3  # of a document's full lines break off before a lower-case word

_TOKEN_KINDS = {
    "terminal": r"^[\p{Sentence_Terminal}…]+$",
    "ellipsis": r"^(\.{2,}|…+)$",
    "wide": r"^[。！？｡．]",  # of scripts that put no space after it
    "closer": r"""^([\p{Pe}\p{Pf}"'_*]|'')+$""",
    "two_faced": r"^\p{Pi}$",  # “ and « open a quotation in English, and close it in German
    "guillemet": r"^[»›]$",  # French sets it off with a space
    "comma": r"^[,;:，、；：]",
    "dash": r"^\p{Pd}+$",
    "lower": r"^\p{Ll}",
    "caseless": r"^\p{Lo}",
    "digit": r"^\d",
}


def split_sentences(texts: pl.Series, settings: TextSettings) -> pl.DataFrame:
    """A row per sentence, in order. `doc` is the index of its text, which must not be blank."""
    tokens = TokenStream.of(texts, settings["lang"])
    stream = _mark_stops(_described(tokens))
    ends = stream["stop"] | stream["last"] | _line_ends(stream, settings)
    return _gather(tokens, _starts(ends, settings["max_sentence_tokens"]))


def leading_space(texts: pl.Expr) -> pl.Expr:
    return texts.str.extract(rf"^[{SPACE}]*", 0)


def _described(tokens: TokenStream) -> pl.DataFrame:
    """For each token, all that the rules look at. Its kinds travel as the bits of one number."""
    token, space, doc = pl.col("token"), pl.col("space"), pl.col("doc")
    bits = {kind: pl.lit(2**place, pl.UInt16) for place, kind in enumerate(_TOKEN_KINDS)}
    # A word's kinds are those of its first letter, which leaves few tokens to test.
    telling = pl.when(token.str.contains("^[A-Za-z]")).then(token.str.head(1)).otherwise(token)
    table = tokens.table.with_columns(telling.alias("token"))
    tested = table.select(token.unique()).with_columns(
        kinds=pl.sum_horizontal(
            token.str.contains(pattern) * bits[kind] for kind, pattern in _TOKEN_KINDS.items()
        )
    )
    breaks = space.str.count_matches(LINE_BREAK) + space.str.count_matches("\u2029")
    described = table.select(
        pl.col("width").cast(pl.UInt16),
        kinds=token.replace_strict(tested["token"], tested["kinds"]),
        spaced=(space != "").cast(pl.UInt8),
        breaks=breaks.clip(upper_bound=2).cast(pl.UInt8),
    )
    return (
        described[tokens.rows]
        .with_columns(tokens.docs)
        .with_columns(
            **{kind: pl.col("kinds") & bit != 0 for kind, bit in bits.items()},
            spaced=pl.col("spaced") != 0,
            last=doc.ne_missing(doc.shift(-1)),
        )
    )


def _next(kind: str, by: int = 1) -> pl.Expr:
    return pl.col(kind).shift(-by, fill_value=False)


def _mark_stops(stream: pl.DataFrame) -> pl.DataFrame:
    """`stop`: the token is terminal punctuation, or closes it, and the sentence does not go on."""
    first = pl.col("last").shift(1, fill_value=True)
    glued = ~pl.col("spaced").shift(1, fill_value=True)
    same_line = pl.col("breaks").shift(1, fill_value=0) == 0
    opens_nothing = pl.col("spaced") | pl.col("last") | _next("terminal") | _next("comma")
    closes = ~first & (
        (glued & pl.col("closer"))
        | (glued & pl.col("two_faced") & opens_nothing)
        | (same_line & pl.col("guillemet") & opens_nothing)
    )

    def before_closers(kind: str) -> pl.Expr:
        return pl.when(~pl.col("closes")).then(kind).forward_fill()

    goes_on = (
        _next("terminal")
        | _next("closes")
        | _next("comma")
        # "Oh!" said Emma. A bare full stop ends the sentence even so: many write no capitals.
        | (_next("lower") & (pl.col("closes") | before_closers("ellipsis")))
        # — Oh! — said Emma.
        | (_next("dash") & _next("lower", 2) & ~_next("last"))
        | (~pl.col("spaced") & before_closers("ellipsis"))
        | (~pl.col("spaced") & ~before_closers("wide") & (_next("lower") | _next("digit")))
    )
    return stream.with_columns(closes=closes).with_columns(
        stop=before_closers("terminal") & ~goes_on
    )


def _line_ends(stream: pl.DataFrame, settings: TextSettings) -> pl.Series:
    """Whether each token is followed by a line break that ends a sentence."""
    if settings["lines"] != "auto":
        return stream["breaks"] >= (2 if settings["lines"] == "wrapped" else 1)
    column, length = pl.col("column"), pl.col("length")
    width = length.quantile(0.9, "higher").over("doc")
    wraps = (
        stream.select(
            "doc",
            "breaks",
            "last",
            "stop",
            index=pl.int_range(pl.len()),
            column=(pl.col("width") + pl.col("spaced")).cast(pl.UInt32).cum_sum(),
            next_width=pl.col("width").shift(-1, fill_value=0),
            next_lower=_next("lower"),
            next_caseless=_next("caseless"),
        )
        .filter((pl.col("breaks") > 0) | pl.col("last"))
        .with_columns(length=column - column.shift(1, fill_value=0))
        .with_columns(
            full=width.is_between(*WRAP_WIDTHS)
            & (length + pl.col("next_width") >= FULL_LINE * width)
        )
        .filter(pl.col("breaks") == 1, ~pl.col("last"))
        .with_columns(broken=~pl.col("stop") & (pl.col("next_lower") | pl.col("next_caseless")))
        .filter(pl.col("broken").filter("full").mean().over("doc") >= WRAPPED_SHARE)
        # Even in wrapped text a short line, such as a byline, was ended on purpose.
        .filter(pl.col("full") | pl.col("next_lower"))
    )
    return (stream["breaks"] > 0).scatter(wraps["index"], False)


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
