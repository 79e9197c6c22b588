"""Each word of some sentences in its setting: how it is written, and what stands before it.

A word's place is counted in characters without the white space, as a token's can be too.
"""

import polars as pl

from ..text.normal_forms import in_form, terms_of
from ..text.tokenizer import SPACE
from ..text.words import WORD, WORD_OR_MASK
from .addresses import addresses_in

_QUOTES = list('"“‘«„¿¡')
_LEADS = [":", "!", "?", "•", "…"]  # a capital after one of these may only open a clause
_LINKS = list(".-'’&/_,:")  # within a name or a number, if no space follows
_COMPOUND = r"@|[\p{L}\p{N}][./_][\p{L}\p{N}]|\p{Ll}\p{Lu}|\p{L}\p{N}"  # a handle, an address


def words_in_setting(sentences: pl.DataFrame, function_words: list[str]) -> pl.DataFrame:
    """A row for each word of `sentences` (author_id, doc, text), whose number is `row`.

    `is_opening` if grammar alone may have given it a capital, and `is_linked` if it could make one
    name with the word before. One that a mark joins to it, as in `D-Ill`, also `is_glued`.
    """
    piece, item, row = pl.col("piece"), pl.col("item"), pl.col("row")
    length, word = pl.col("length"), pl.col("word")
    pieces = (
        sentences.select("author_id", "doc", piece=pl.col("text").str.split(" "))
        .with_row_index("row")
        .explode("piece")
    )
    vocabulary = (
        pieces.select(piece.unique())
        .with_columns(
            item=in_form(piece, "NFC").str.extract_all(rf"(?:{WORD_OR_MASK}|[^{SPACE}])[{SPACE}]*"),
            is_compound=piece.str.contains(_COMPOUND),
        )
        .explode("item")
        .drop_nulls()
        .with_columns(bare=item.str.replace(rf"[{SPACE}]+$", ""))
        .with_columns(is_spaced=(item != pl.col("bare")) | piece.is_last_distinct(), item="bare")
        .with_columns(word=terms_of(item))
        .select(
            "piece",
            "word",
            "is_compound",
            key=word.hash(),
            length=item.str.len_chars().cast(pl.Int64),
            is_word=item.str.contains(WORD_OR_MASK),
            is_content=~word.is_in(function_words),
            is_capital=item.str.contains(r"[\p{Lu}\p{Lt}]"),
            is_lower=item.str.contains(r"^\p{Ll}[\p{Ll}\p{M}]*$"),
            is_shouted=item.str.contains(r"^\p{Lu}[\p{Lu}\p{M}]+$"),
            is_number=item.str.contains(r"\p{N}"),
            is_lettered=item.str.contains(r"\p{L}") & item.str.contains(WORD),
            leads=item.is_in(_LEADS) | item.is_in(_QUOTES) & ~pl.col("is_spaced"),
            links=item.is_in(_LINKS) & ~pl.col("is_spaced") | (item == "&"),
            is_stop=item == ".",  # within a sentence, an abbreviation's
        )
    )
    items = pieces.join(vocabulary, on="piece", maintain_order="left_right")

    def after(name: str, steps: int = 1) -> pl.Expr:
        return pl.col(name).shift(steps, fill_value=False) & row.eq_missing(row.shift(steps))

    words = (
        items.with_columns(
            start=sum_before(length),
            is_opening=(sum_before(pl.col("is_lettered").cast(pl.Int64)) == 0) | after("leads"),
            is_glued=after("links") & after("is_word", 2),
            follows_stop=after("is_stop") & after("is_word", 2),
        )
        .with_columns(is_linked=pl.col("is_glued") | pl.col("follows_stop") | after("is_word"))
        .filter("is_word")
        .with_columns(end=pl.col("start") + length)
        .drop("piece", "length", "is_word", "is_lettered", "leads", "links", "is_stop")
    )
    return _with_addresses(words, addresses_in(sentences["text"]))


def _with_addresses(words: pl.DataFrame, addresses: pl.DataFrame) -> pl.DataFrame:
    """An address's words are linked, and reach to its outer marks, as in `+44` and `@ann`."""
    starts = placed(words, "start")
    first, beyond = (starts.search_sorted(placed(addresses, one)) for one in ("start", "end"))
    later = pl.int_ranges(first + 1, beyond, eager=True).explode().drop_nulls()
    none = pl.repeat(False, words.height, eager=True)
    return words.with_columns(
        is_address=none.scatter(pl.concat([first, later.cast(first.dtype)]), True),
        is_linked=words["is_linked"].clone().scatter(later, True),
        start=words["start"].clone().scatter(first, addresses["start"]),
        end=words["end"].clone().scatter(beyond - 1, addresses["end"]),
    )


def sum_before(count: pl.Expr) -> pl.Expr:
    """The sum over the earlier items of the same sentence's `row`."""
    total, row = count.cum_sum() - count, pl.col("row")
    return total - pl.when(row.ne_missing(row.shift())).then(total).forward_fill()


def placed(frame: pl.DataFrame, column: str) -> pl.Series:
    """A place in a sentence as one number, which grows through the text."""
    return frame["row"].cast(pl.Int64) * 2**32 + frame[column]
