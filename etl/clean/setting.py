"""Each word of some sentences in its setting: how it is written, and what stands before it.

A word's place is counted in visible characters without the white space, as a token's can be too.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..text.arrays import marked, spread
from ..text.normal_forms import INVISIBLE, visible
from ..text.numbered import Numbered
from ..text.words import WORD, WORD_OR_MASK
from .addresses import addresses_across
from .masks import STAND_IN

STAND_IN_CODE = 0
_QUOTES = list('"“‘«„¿¡')
_LEADS = [":", "!", "?", "•", "…"]  # a capital after one of these may only open a clause
_LINKS = list(".-'’&/_,:")  # within a name or a number, if no space follows
_COMPOUND = r"@|[\p{L}\p{N}][./_][\p{L}\p{N}]|\p{Ll}\p{Lu}|\p{L}\p{N}"  # a handle, an address
# Publishers let an address break after its dots, and that unseen mark also ends a sentence.
_GOES_ON = (
    pl.col("text").str.tail(1).str.contains(INVISIBLE)
    & (pl.col("space_after") == "")
    & pl.col("doc").eq_missing(pl.col("doc").shift(-1))
)
_WRITING = {
    "is_capital": r"[\p{Lu}\p{Lt}]",
    "is_lower": r"^\p{Ll}[\p{Ll}\p{M}]*$",
    "is_shouted": r"^\p{Lu}[\p{Lu}\p{M}]+$",
    "is_number": r"\p{N}",
}


@dataclass
class Words:
    """Some sentences, with their words as numbers."""

    sentences: pl.DataFrame  # author_id and doc, in that order
    vocabulary: pl.DataFrame  # word, key and is_content
    words: (
        pl.DataFrame
    )  # the `row` of its sentence, and the `code` that is its row in the vocabulary

    def column(self, name: str) -> np.ndarray:
        return self.words[name].to_numpy()

    def of_word(self, value: pl.Expr) -> pl.Series:
        """What the vocabulary gives, for each of the words."""
        return self.vocabulary.select(value).to_series().gather(self.words["code"])

    def of_sentence(self, name: str) -> pl.Series:
        return self.sentences[name].gather(self.words["row"])


def words_in_setting(sentences: pl.DataFrame, function_words: list[str]) -> Words:
    """The words of the sentences' `text`, each from its `start` to its `end`.

    One `is_opening` if grammar alone may have given it a capital, and `is_linked` if it could make
    one name with the word before. One that a mark joins to it, as in `D-Ill`, also `is_glued`.
    """
    texts = sentences.select(visible(pl.col("text"))).to_series()
    items, item = Numbered.of(texts, with_marks=True), pl.col("item")
    vocabulary, codes = items.vocabulary(function_words, [STAND_IN])
    forms = items.forms.to_frame().select(
        **{name: item.str.contains(pattern) for name, pattern in _WRITING.items()},
        length=item.str.len_chars().cast(pl.Int32),
        is_word=item.str.contains(WORD_OR_MASK),
        is_lettered=item.str.contains(r"\p{L}") & item.str.contains(WORD),
    )
    table = items.table.hstack(forms[items.table["form"]]).with_columns(
        code=pl.Series(codes, dtype=pl.UInt32),
        is_content=vocabulary["is_content"].gather(codes),
        is_compound=items.pieces.str.contains(_COMPOUND).gather(items.table["piece"]),
        leads=item.is_in(_LEADS) | item.is_in(_QUOTES) & ~pl.col("is_spaced"),
        links=item.is_in(_LINKS) & ~pl.col("is_spaced") | (item == "&"),
        is_stop=item == ".",  # within a sentence, an abbreviation's
    )
    row, sizes = pl.col("row"), np.diff(items.bounds)

    def sum_before(name: str) -> pl.Series:
        """Over the earlier items of the same sentence."""
        totals = np.zeros(len(items.rows) + 1, np.int32)
        table[name].to_numpy().take(items.rows).cumsum(out=totals[1:])
        return pl.Series(totals[:-1] - totals.take(items.bounds[:-1]).repeat(sizes))

    def after(name: str) -> pl.Expr:
        return pl.col(name).shift(fill_value=False) & row.eq_missing(row.shift())

    found = pl.DataFrame({"row": items.owners, "form": items.rows.astype(np.uint32)})
    words = (
        found.hstack(table["is_word", "leads", "links", "is_stop"][found["form"]])
        .with_columns(start=sum_before("length"), follows_word=after("is_word"))
        .with_columns(pl.col("links", "is_stop") & pl.col("follows_word"))
        .select(
            *("row", "form", "start", "is_word"),
            is_opening=(sum_before("is_lettered") == 0) | after("leads"),
            is_glued=after("links"),
            follows_stop=after("is_stop"),
            is_linked=after("links") | after("is_stop") | pl.col("follows_word"),
        )
        .filter("is_word")
    )
    written = table.select("code", "length", "is_content", "is_compound", *_WRITING)[words["form"]]
    words = words.hstack(written).with_columns(end=pl.col("start") + pl.col("length"))
    # A zero-width space may have parted words that now run together.
    is_run_on = sentences["text"].str.contains("\u200b", literal=True).gather(words["row"])
    words = words.with_columns(pl.col("is_compound") | is_run_on)
    addresses = addresses_across(texts, sentences.select(_GOES_ON).to_series())
    words = _with_addresses(words.drop("form", "is_word", "length"), addresses)
    return Words(sentences, vocabulary, words)


def _with_addresses(words: pl.DataFrame, addresses: pl.DataFrame) -> pl.DataFrame:
    """An address's words are linked, and reach to its outer marks, as in `+44` and `@ann`."""
    first = _placed(words, "end").searchsorted(_placed(addresses, "start"), "right")
    beyond = _placed(words, "start").searchsorted(_placed(addresses, "end"))
    # One that starts or ends within a word takes all of it.
    starts, ends = (words[one].to_numpy().copy() for one in ("start", "end"))
    np.minimum.at(starts, first, addresses["start"].to_numpy())
    np.maximum.at(ends, beyond - 1, addresses["end"].to_numpy())
    later = marked(words.height, spread(first + 1, (beyond - first - 1).clip(min=0)))
    return words.with_columns(
        is_address=pl.Series(later | marked(words.height, first)),
        is_linked=words["is_linked"] | pl.Series(later),
        start=pl.Series(starts),
        end=pl.Series(ends),
    )


def _placed(frame: pl.DataFrame, column: str) -> np.ndarray:
    """A place in a sentence as one number, which grows through the text."""
    return (frame["row"].cast(pl.Int64) * 2**32 + frame[column]).to_numpy()
