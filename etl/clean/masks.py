"""Putting a stand-in in the place of spans. It is the same for every author and every kind."""

import polars as pl

from ..text.normal_forms import in_form
from ..text.tokenizer import SPACE
from ..text.words import WORD_OR_MASK

STAND_IN = "X"
WORDS_FOR_STAND_IN = 2  # with more, a sentence is one even if a long link was most of it

_token, _space, _is_cut, _row = map(pl.col, ("token", "space", "is_cut", "row"))


def masked(sentences: pl.DataFrame) -> pl.DataFrame:
    """The sentences (text, spaced_tokens, and spans of start and n) of which enough is left.

    The others, such as bylines and footers, go whole. `text` and `spaced_tokens` become what is
    left, `spans` the pieces of text that were cut, and `cut_tokens` their `n_tokens` tokens.
    """
    rows = sentences.with_row_index("row")
    tokens, length = _tokens(rows), _token.str.len_chars()
    starts_run = _row.ne_missing(_row.shift()) | _is_cut.ne_missing(_is_cut.shift())
    is_kept_word = ~_is_cut & _token.str.contains(r"[\p{L}\p{N}]")
    counted = tokens.with_columns(is_kept_word=is_kept_word, is_stand_in=starts_run & _is_cut)
    sizes = counted.group_by("row", maintain_order=True).agg(
        is_left=(2 * (length * _is_cut).sum() < length.sum())
        | (pl.sum("is_kept_word") > WORDS_FOR_STAND_IN * pl.sum("is_stand_in")),
        n_tokens=_is_cut.sum().cast(pl.Int32),
    )
    tokens = tokens.filter(sizes["is_left"].gather(tokens["row"]))
    runs = (
        tokens.group_by("row", "is_cut", run=starts_run.cum_sum(), maintain_order=True)
        .agg(pl.last("space"), text=(_token + _space).str.join(), token=_token.str.join(" "))
        .with_columns(text=pl.col("text").str.strip_suffix(_space))
    )
    # An abbreviation's full stop may be the sentence's too. Marks alone need no stand-in.
    has_stop = _row.ne_missing(_row.shift(-1)) & _token.str.ends_with(".")
    stand_in = pl.when(_token.str.contains(WORD_OR_MASK)).then(pl.lit(STAND_IN))
    stop = pl.when(has_stop).then(pl.lit("."))
    text, tokens_left = (
        pl.when(_is_cut).then(pl.concat_str(stand_in, stop, separator=gap, ignore_nulls=True))
        .otherwise(name)
        for name, gap in (("text", ""), ("token", " "))
    )  # fmt: skip
    is_spaced = (pl.col("left") != "") | (_space != "")
    left = (
        runs.with_columns(left=text, tokens_left=tokens_left)
        .with_columns(space=pl.when(is_spaced).then(_space).otherwise(pl.lit(" ")))
        .group_by("row")
        .agg(
            text=(pl.col("left") + _space).str.join().str.strip_chars(),
            spaced_tokens=pl.col("tokens_left").filter(pl.col("left") != "").str.join(" "),
            spans=pl.col("text").filter(_is_cut),
            cut_tokens=_token.filter(_is_cut).str.join(" "),
        )
    )
    unchanged = rows.drop("text", "spaced_tokens", "spans").with_columns(sizes["n_tokens"])
    return unchanged.join(left, on="row", maintain_order="left").drop("row")


def _tokens(rows: pl.DataFrame) -> pl.DataFrame:
    """Each token with the space after it. Tokens hold no space, so their lengths place them."""

    def with_ends(pieces: pl.DataFrame, length: pl.Expr) -> pl.DataFrame:
        total = length.cast(pl.Int64).cum_sum()
        before = (
            pl.when(pl.col("row").ne_missing(pl.col("row").shift()))
            .then(total - length)
            .forward_fill()
        )
        return pieces.with_columns(end=pl.col("row").cast(pl.Int64) * 2**32 + total - before)

    chunk = in_form(pl.col("text"), "NFC").str.extract_all(rf"[^{SPACE}]+[{SPACE}]*")
    chunks = rows.select("row", chunk=chunk).explode("chunk")
    bare = pl.col("chunk").str.replace(rf"[{SPACE}]+$", "")
    spaces = with_ends(chunks.with_columns(bare=bare), pl.col("bare").str.len_chars())
    spaces = spaces.select("end", space=pl.col("chunk").str.strip_prefix(pl.col("bare")))
    split = rows.select("row", "spans", token=pl.col("spaced_tokens").str.split(" "))
    first = _token.list.len().cum_sum() - _token.list.len()
    spans = split.select("spans", first=first).explode("spans").unnest("spans")
    start = pl.col("first") + pl.col("start")
    places = spans.select(pl.int_ranges(start, start + pl.col("n")).explode()).to_series()
    tokens = with_ends(split.drop("spans").explode("token"), _token.str.len_chars())
    is_cut = pl.repeat(False, tokens.height, eager=True).scatter(places, True)
    spaced = tokens.join(spaces, on="end", how="left", maintain_order="left")
    return spaced.select("row", "token", _space.fill_null(""), is_cut=is_cut)
