"""The tokens of many texts at once, with each distinct piece of text tokenized only once."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from ...settings.etl import TextSettings
from .normal_forms import in_form
from .token_kinds import cut_at_hidden_ends
from .tokenizer import LONGEST_CHUNK, SPACE, chunk_tokenizer

_SPACE_CHARACTERS = "".join(filter(str.isspace, map(chr, range(0x3001))))
_MAY_START_SPACE = np.isin(np.arange(256), [one.encode()[0] for one in _SPACE_CHARACTERS])
_SPACED_CHUNK = rf"[^{SPACE}]{{1,{LONGEST_CHUNK}}}[{SPACE}]*"


@dataclass(frozen=True)
class TokenStream:
    """For every token of the texts in order, its `doc` and its row in the shorter `table`.

    There `token` has composed accents, `space` follows it, `width` is its length as written, and
    `n_bytes` is what it takes up in `utf8`, with its space.
    """

    table: pl.DataFrame
    rows: pl.Series
    docs: pl.Series
    utf8: pa.Buffer

    @classmethod
    def of(cls, texts: pl.Series, settings: TextSettings) -> "TokenStream":
        """No text may be blank."""
        joined = texts.str.strip_chars_start(_SPACE_CHARACTERS).rechunk().to_arrow()
        _, offsets, utf8 = joined.buffers()
        text_bounds = np.frombuffer(offsets, np.int64, len(joined) + 1)
        bounds = _piece_bounds(np.frombuffer(utf8, np.uint8, text_bounds[-1]), text_bounds)
        pieces = _strings(utf8, bounds).dictionary_encode()
        table = _tokens_of(pl.Series(pieces.dictionary), settings)
        _, first_rows, sizes = np.unique(table["piece"], return_index=True, return_counts=True)
        codes = pieces.indices.to_numpy()
        counts = sizes.astype(np.int32)[codes]
        before = np.r_[np.int32(0), counts].cumsum(dtype=np.int32)
        rows = np.repeat(first_rows.astype(np.int32)[codes] - before[:-1], counts)
        rows += np.arange(len(rows), dtype=np.int32)
        per_text = np.diff(before[bounds.searchsorted(text_bounds)])
        docs = np.repeat(np.arange(len(texts), dtype=np.uint32), per_text)
        return cls(table, pl.Series(rows.view(np.uint32)), pl.Series("doc", docs), utf8)

    def __getitem__(self, column: str) -> pl.Series:
        return self.table[column].gather(self.rows)

    def written(self, starts: pl.Series) -> pl.Series:
        """The text from each of these tokens up to the next of them. The first must be 0."""
        sizes = np.add.reduceat(self["n_bytes"].to_numpy(), starts.to_numpy(), dtype=np.int64)
        return pl.Series(_strings(self.utf8, np.r_[0, sizes.cumsum()]))


def _piece_bounds(utf8: np.ndarray, text_bounds: np.ndarray) -> np.ndarray:
    """Cuts after plain spaces. Few pieces have a cut left in them, and _tokens_of finds those."""
    is_bound = np.zeros(len(utf8) + 1, bool)
    np.equal(utf8[:-1], ord(" "), out=is_bound[1:-1])
    after_space = np.flatnonzero(is_bound)
    is_bound[after_space[_MAY_START_SPACE[utf8[after_space]]]] = False
    is_bound[text_bounds] = True
    return np.flatnonzero(is_bound).astype(np.int64, copy=False)


def _strings(utf8: pa.Buffer, bounds: np.ndarray) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), utf8)


def _tokens_of(pieces: pl.Series, settings: TextSettings) -> pl.DataFrame:
    """A row for each token of the pieces, in order."""
    chunk, token, is_decomposed = pl.col("chunk"), pl.col("token"), pl.col("is_decomposed")
    chunks = (
        pl.DataFrame({"spaced": pieces.str.extract_all(_SPACED_CHUNK)})
        .with_row_index("piece")
        .explode("spaced")
    )
    if settings["sentence_rules"] > 1:
        chunks = chunks.with_columns(cut_at_hidden_ends(pl.col("spaced"))).explode("spaced")
    chunks = chunks.with_columns(
        chunk=pl.col("spaced").str.strip_chars_end(_SPACE_CHARACTERS)
    ).with_columns(is_decomposed=chunk == in_form(chunk, "NFD"))
    # spaCy's rules do not know combining accents, so it is shown the composed form.
    shown = chunks.select(pl.when(is_decomposed).then(in_form(chunk, "NFC")).otherwise(chunk))
    tokens = chunk_tokenizer(settings["lang"]).split(shown.to_series())
    width = pl.when(is_decomposed).then(in_form(token, "NFD")).otherwise(token).str.len_chars()
    first = pl.col("owner").ne_missing(pl.col("owner").shift(1))
    last = first.shift(-1, fill_value=True)
    before = pl.col("width").cum_sum() - pl.col("width")
    # Taken as a difference, so that a chunk's tokens add up to it whatever its accents are.
    bytes_left = pl.col("spaced").str.slice(pl.col("start")).str.len_bytes()
    return (
        tokens.hstack(chunks[tokens["owner"]])
        .with_columns(width=width)
        .with_columns(start=before - pl.when(first).then(before).forward_fill())
        .with_columns(left=bytes_left, last=last)
        .select(
            "piece",
            "width",
            token=in_form(token, "NFC"),
            n_bytes=pl.col("left") - pl.when("last").then(0).otherwise(pl.col("left").shift(-1)),
            space=pl.when("last").then(pl.col("spaced").str.strip_prefix(chunk)).fill_null(""),
        )
    )
