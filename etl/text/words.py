"""Texts as one long frame of words, and its phrases as numbers.

Evidence is counted on words, not tokens: `D-Ill.` and `(D, Ill)` give the same author away, and so
does a site's name in a hundred different links.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from .normal_forms import terms_of
from .tokenizer import blank_tokenizer

LETTERS = r"\p{Han}|[\p{L}\p{M}\p{N}--\p{Han}]+"
# What a masking tool leaves behind counts as a word, so that it can be caught giving authors away.
WORD = rf"{LETTERS}|\[(?:…|\.\.\.)\]|[\p{{So}}*#]+"
_COMPOUND = r"@|[\p{L}\p{N}][./_][\p{L}\p{N}]|\p{Ll}\p{Lu}|\p{L}\p{N}"  # a handle, an address
# spaCy counts these among its English stop words, but they carry meaning.
_NOT_FUNCTION_WORDS = (
    "amount back became become becomes becoming bottom call empty first former front full get "
    "give go keep last latter made make move name next part please put say see seem seemed "
    "seeming seems serious show side take third top used using"
)
_MIXER = pl.lit(0x9E3779B97F4A7C15, pl.UInt64)  # odd, so that multiplying by it loses nothing


@cache
def function_words(lang: str) -> list[str]:
    """spaCy's stop words, and the pieces of their contractions: `don`, `t` and `dont`."""
    from spacy.symbols import NORM, ORTH
    from spacy.util import get_lang_class

    rules = getattr(blank_tokenizer(lang), "rules", None) or {}  # the Chinese one has none
    stop_words = get_lang_class(lang).Defaults.stop_words
    contractions = [
        spelling
        for spelling, parts in rules.items()
        if len(parts) > 1 and all(one.get(NORM, one[ORTH]).lower() in stop_words for one in parts)
    ]
    found = set(re.findall(r"\w+", " ".join([*stop_words, *contractions]).lower()))
    return sorted(found - set(_NOT_FUNCTION_WORDS.split()) | {"im"} if lang == "en" else found)


@dataclass(frozen=True)
class Lexicon:
    function_words: list[str]
    ordinary_words: list[str]  # those that the corpus's authors write in lower case


def words_of(texts: pl.DataFrame, function_words: Sequence[str]) -> pl.DataFrame:
    """A row for each word of the column `text`, in order, with the other columns.

    `row` numbers the texts, and `token` the pieces between a text's spaces.
    """
    piece, word = pl.col("piece"), pl.col("word")
    pieces = (
        texts.with_row_index("row")
        .with_columns(piece=pl.col("text").str.split(" "))
        .with_columns(token=pl.int_ranges(piece.list.len(), dtype=pl.Int32))
        .drop("text")
        .explode("piece", "token")
    )
    vocabulary = (
        pieces.select(piece.unique())
        .with_columns(word=piece.str.normalize("NFC").str.extract_all(WORD))
        .with_columns(is_compound=piece.str.contains(_COMPOUND))
        .explode("word")
        .drop_nulls()
        .with_columns(word=terms_of(word), is_capital=word != word.str.to_lowercase())
        .with_columns(key=word.hash(), is_content=~word.is_in(function_words))
        .with_columns(is_mark=~word.str.contains(LETTERS))
    )
    found = pieces.join(vocabulary, on="piece", maintain_order="left_right")
    return found.drop("piece").with_row_index("place")


def phrases(words: pl.DataFrame, longest: int) -> Iterator[tuple[int, pl.DataFrame]]:
    """For each length, the phrase at each row `at`, and whether it `fits` in its document.

    One `is_telling` unless it is only function words that stood together before any was cut.
    """
    key, is_telling, bound = words["key"], words["is_content"], words["doc"]
    starts = words.select("author_id", "doc").with_row_index("at")
    fits = pl.repeat(True, words.height, eager=True)
    for n in range(1, longest + 1):
        if n > 1:
            key = pl.select(
                pl.lit(key) * _MIXER + words["key"].shift(1 - n, fill_value=0)
            ).to_series()
            has_gap = words["place"].shift(1 - n) - words["place"] > n - 1
            is_telling = is_telling | words["is_content"].shift(1 - n) | has_gap
            fits = bound.eq_missing(bound.shift(1 - n))
        yield n, starts.with_columns(key=key, is_telling=fits & is_telling, fits=fits)


def in_documents(starts: pl.DataFrame) -> pl.DataFrame:
    """How many of an author's documents hold each phrase: author_id, key, n_own.

    The rows are in the order of authors and documents, so after a stable sort by key the uses in a
    document are neighbours. That is several times quicker than counting distinct values.
    """
    ordered = starts.select("key", "author_id", "doc").sort("key", maintain_order=True)
    changes = {name: ordered[name].ne_missing(ordered[name].shift()) for name in ordered.columns}
    is_counted = changes["key"] | changes["doc"]
    firsts = (changes["key"] | changes["author_id"]).filter(is_counted).arg_true()
    n_own = firsts.shift(-1, fill_value=is_counted.sum()) - firsts
    return ordered.filter(changes["key"] | changes["author_id"]).select(
        "author_id", "key", n_own=n_own
    )


def spelled(
    words: pl.DataFrame, vocabulary: pl.DataFrame, starts: pl.Series, lengths: pl.Series
) -> pl.Series:
    """The phrases at some rows of `words`. `vocabulary` has a word for each key."""
    rows = pl.int_ranges(starts, starts + lengths, eager=True).to_frame("at").with_row_index()
    exploded = rows.explode("at").drop_nulls()
    keys = exploded.with_columns(key=words["key"].gather(exploded["at"]))
    in_words = keys.join(vocabulary, on="key", maintain_order="left")
    return in_words.group_by("index", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]


def vocabulary_of(words: pl.DataFrame) -> pl.DataFrame:
    return words.filter(pl.col("key").is_first_distinct()).select("key", "word")


def keys_of(written: pl.Series) -> pl.DataFrame:
    """The `key` and the length `n` of each phrase, as `phrases` would find it in a text."""
    words = written.str.to_lowercase().str.extract_all(WORD).list.eval(pl.element().hash())
    key, n = words.list.first(), words.list.len().cast(pl.Int32)
    for step in range(1, n.to_numpy().max(initial=0)):
        longer = pl.lit(key) * _MIXER + words.list.get(step, null_on_oob=True)
        key = pl.select(pl.coalesce(longer, key)).to_series()
    return pl.DataFrame({"key": key, "n": n})
