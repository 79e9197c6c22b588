"""Texts as one long array of numbers, with each distinct piece of text read only once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa

from .arrays import changes, runs, spread
from .buffers import bytes_of, strings
from .normal_forms import in_form, terms_of
from .tokenizer import SPACE
from .words import WORD_OR_MASK

BYTES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Numbered:
    """For each word and mark of some texts in order, its row in the far shorter `table`.

    A *piece* is what stands between two spaces. The table has a row for each `item` of each of the
    distinct `pieces`, with the number of its `piece`, whether it `is_spaced` from the next, and the
    `form` that is its row among the distinct `forms`.
    """

    pieces: pl.Series
    table: pl.DataFrame
    forms: pl.Series
    rows: np.ndarray
    bounds: np.ndarray  # the index of each text's first item, and the number of all

    @classmethod
    def of(cls, texts: pl.Series, with_marks: bool = False) -> "Numbered":
        parts = [_pieces_of(one) for one in _in_parts(texts)]
        coded = pa.chunked_array([one for one, _ in parts], pa.large_string()).dictionary_encode()
        pieces = pl.Series("piece", coded.chunk(0).dictionary if parts else [], pl.String)
        item = pl.col("item")
        pattern = rf"(?:{WORD_OR_MASK}|[^{SPACE}])[{SPACE}]?" if with_marks else WORD_OR_MASK
        found = pl.select(item=in_form(pl.lit(pieces), "NFC").str.extract_all(pattern))
        sizes = found["item"].list.len().to_numpy().astype(np.int32)
        table = found.with_row_index("piece").explode("item").drop_nulls()
        bare = item.str.replace(rf"[{SPACE}]$", "") if with_marks else item
        table = table.with_columns(item=bare).with_columns(is_spaced=item != table["item"])
        forms = table["item"].rechunk().to_arrow().dictionary_encode()
        firsts = sizes.cumsum() - sizes
        rows, ends = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
        for part, (_, last_pieces) in zip(coded.chunks, parts, strict=True):
            codes = part.indices.to_numpy().astype(np.intp)
            lengths = sizes.take(codes)
            rows.append(spread(firsts.take(codes), lengths).astype(np.int32))
            ends.append(lengths.cumsum().take(last_pieces) + ends[-1][-1])
        table = table.with_columns(form=pl.Series(forms.indices))
        spellings = pl.Series("item", forms.dictionary)
        return cls(pieces, table, spellings, np.concatenate(rows), np.concatenate(ends))

    @property
    def owners(self) -> np.ndarray:
        """The index of each item's text."""
        return np.arange(len(self.bounds) - 1, dtype=np.uint32).repeat(np.diff(self.bounds))

    def vocabulary(
        self, function_words: Sequence[str], first: Sequence[str] = ()
    ) -> tuple[pl.DataFrame, np.ndarray]:
        """Each `word` in lower case, with its `key`; and for each row of the table, its code there.

        The `first` words have the first codes, whether or not they occur.
        """
        words = pl.concat([pl.Series(first, dtype=pl.String), self.forms]).to_frame("word")
        word = pl.col("word")
        coded = words.select(terms_of(word)).to_series().rechunk().to_arrow().dictionary_encode()
        vocabulary = pl.DataFrame({"word": coded.dictionary}).with_columns(
            key=word.hash(), is_content=~word.is_in(function_words)
        )
        return vocabulary, coded.indices.to_numpy()[len(first) :].take(
            self.table["form"].to_numpy()
        )


def _in_parts(texts: pl.Series) -> list[pl.Series]:
    """Arrays of a few megabytes reuse each other's memory, which is far quicker than fresh."""
    sizes = texts.str.len_bytes().to_numpy()
    starts, lengths = runs(changes(sizes.cumsum(dtype=np.int64) // BYTES_AT_ONCE))
    return list(map(texts.slice, starts, lengths))


def _pieces_of(texts: pl.Series) -> tuple[pa.Array, np.ndarray]:
    """And the index of each text's last."""
    utf8, text_bounds = bytes_of((texts + " ").rechunk().to_arrow())
    bounds = np.r_[0, np.flatnonzero(utf8 == ord(" ")) + 1]
    return strings(utf8, bounds), bounds.searchsorted(text_bounds[1:]) - 1
