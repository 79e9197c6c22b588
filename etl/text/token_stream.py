"""The tokens of many texts at once, with each distinct piece of text tokenized only once."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from ...settings.etl import TextSettings
from .arrays import spread
from .buffers import bytes_of, strings
from .outlines import filled_in, outlined
from .pieces import SPACE_CHARACTERS, piece_tokenizer

_MAY_START_SPACE = np.isin(np.arange(256), [one.encode()[0] for one in SPACE_CHARACTERS])


@dataclass(frozen=True)
class TokenStream:
    """For every token of the texts in order, its row in the far shorter `table`."""

    table: pl.DataFrame  # as `PieceTokenizer.tokens_of` gives it
    rows: np.ndarray
    text_bounds: np.ndarray  # the index of each text's first token, and the number of all
    as_written: np.ndarray  # the texts' bytes
    as_spelled: np.ndarray  # the tokens' bytes, each with one space after it

    @classmethod
    def of(cls, texts: pl.Series, settings: TextSettings) -> "TokenStream":
        """No text may be blank."""
        utf8, text_bounds = bytes_of(
            texts.str.strip_chars_start(SPACE_CHARACTERS).rechunk().to_arrow()
        )
        bounds = _piece_bounds(utf8, text_bounds)
        pieces = strings(utf8, bounds).dictionary_encode()
        table, first_rows, sizes, spellings = _described(pieces.dictionary, settings)
        codes = pieces.indices.to_numpy().astype(np.intp)
        lengths = sizes.take(codes)
        rows, before = spread(first_rows.take(codes), lengths), np.r_[0, lengths.cumsum()]
        spelled, _ = bytes_of(spellings.take(pieces.indices))
        return cls(table, rows, before[bounds.searchsorted(text_bounds)], utf8, spelled)

    def __len__(self) -> int:
        return len(self.rows)

    def each(self, value: pl.Expr, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A number that the table gives, for every token or for those `at` some places."""
        return self.table.select(value).to_series().to_numpy().take(self.rows[at])

    def sums(self, value: pl.Expr, bounds: np.ndarray) -> np.ndarray:
        """Of the tokens between the bounds, which go from the first token to past the last."""
        return np.add.reduceat(self.each(value.cast(pl.UInt32)), bounds[:-1], dtype=np.uint32)

    def docs(self, at: np.ndarray) -> np.ndarray:
        """The index of each of these tokens' text."""
        return (self.text_bounds.searchsorted(at, "right") - 1).astype(np.uint32)

    def written(self, bounds: np.ndarray) -> tuple[pl.Series, pl.Series]:
        """The texts between the bounds, and the white space after each."""
        spaces = self.each(pl.col("space_bytes"), bounds[1:] - 1)
        return _parted(self.as_written, self.sums(pl.col("n_bytes"), bounds), spaces)

    def spelled(self, bounds: np.ndarray) -> pl.Series:
        """The tokens between the bounds, joined by spaces."""
        sizes = self.sums(pl.col("token").str.len_bytes() + 1, bounds)
        return _parted(self.as_spelled, sizes, 1)[0]


def _piece_bounds(utf8: np.ndarray, text_bounds: np.ndarray) -> np.ndarray:
    """Cuts after plain white space. The piece's own tokenizer finds the few cuts that are left."""
    is_bound = np.empty(len(utf8) + 1, bool)
    np.logical_or(utf8 == ord(" "), utf8 == ord("\n"), out=is_bound[1:])
    # As signed numbers, the bytes of all that may be white space are the lowest.
    doubtful = np.flatnonzero(is_bound[1:-1] & (utf8[1:].view(np.int8) <= ord(" "))) + 1
    is_bound[doubtful] = ~_MAY_START_SPACE[utf8[doubtful]]
    is_bound[text_bounds] = True
    return np.flatnonzero(is_bound)


def _described(
    pieces: pa.Array, settings: TextSettings
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray, pa.Array]:
    """A table of tokens; and each distinct piece's first row, number of rows and spelling."""
    tokenizer = piece_tokenizer(settings["lang"], settings["sentence_rules"])
    outlines = outlined(pieces) if settings["lang"] == "en" else pieces
    distinct = outlines.dictionary_encode()
    table = tokenizer.tokens_of(pl.Series(distinct.dictionary))
    owners = table["piece"].to_numpy()
    bounds = np.flatnonzero(np.r_[True, owners[1:] != owners[:-1], True])
    places = np.empty(len(bounds) - 1, np.intp)
    places[owners[bounds[:-1]]] = np.arange(len(places))
    places = places.take(distinct.indices.to_numpy())
    utf8, token_bounds = bytes_of((table["token"] + " ").rechunk().to_arrow())
    spellings = strings(utf8, token_bounds[bounds]).take(places)
    sizes = np.diff(bounds).astype(np.int32)
    return table, bounds.take(places), sizes.take(places), filled_in(spellings, outlines, pieces)


def _parted(
    utf8: np.ndarray, sizes: np.ndarray, tails: np.ndarray | int
) -> tuple[pl.Series, pl.Series]:
    """Strings of these sizes, each without its last bytes; and those. Nothing is copied."""
    ends = sizes.cumsum(dtype=np.int64)
    both = pl.Series(strings(utf8, np.r_[0, np.stack([ends - tails, ends], axis=1).ravel()]))
    return both.gather_every(2), both.gather_every(2, offset=1)
