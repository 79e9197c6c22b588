"""Texts as one long array of numbers, with each distinct piece of text read only once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from .arrays import spread
from .buffers import bytes_of, strings
from .normal_forms import in_form, terms_of
from .tokenizer import SPACE
from .words import WORD_OR_MASK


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
        utf8, text_bounds = bytes_of((texts + " ").rechunk().to_arrow())
        piece_bounds = np.r_[0, np.flatnonzero(utf8 == ord(" ")) + 1]
        coded = strings(utf8, piece_bounds).dictionary_encode()
        pieces, item = pl.Series("piece", coded.dictionary), pl.col("item")
        pattern = rf"(?:{WORD_OR_MASK}|[^{SPACE}])[{SPACE}]?" if with_marks else WORD_OR_MASK
        found = pl.select(item=in_form(pl.lit(pieces), "NFC").str.extract_all(pattern))
        sizes = found["item"].list.len().to_numpy().astype(np.int32)
        table = found.with_row_index("piece").explode("item").drop_nulls()
        bare = item.str.replace(rf"[{SPACE}]$", "") if with_marks else item
        table = table.with_columns(item=bare).with_columns(is_spaced=item != table["item"])
        forms = table["item"].rechunk().to_arrow().dictionary_encode()
        codes = coded.indices.to_numpy()
        lengths = sizes.take(codes)
        rows = spread((sizes.cumsum() - sizes).take(codes), lengths)
        bounds = np.r_[0, lengths.cumsum()].take(piece_bounds.searchsorted(text_bounds))
        table = table.with_columns(form=pl.Series(forms.indices))
        return cls(pieces, table, pl.Series("item", forms.dictionary), rows, bounds)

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
