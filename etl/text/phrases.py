"""Phrases as numbers, over a long frame of words."""

from collections.abc import Iterator

import polars as pl

from .words import WORD_OR_MASK

_MIXER = pl.lit(0x9E3779B97F4A7C15, pl.UInt64)  # odd, so that multiplying by it loses nothing


def phrase_keys(words: pl.DataFrame, longest: int) -> Iterator[tuple[int, pl.Series, pl.Series]]:
    """For each length, the key of the phrase at each row, and whether it fits in its `doc`."""
    key, doc = words["key"], words["doc"]
    yield 1, key, pl.repeat(True, words.height, eager=True)
    for n in range(2, longest + 1):
        key = pl.select(pl.lit(key) * _MIXER + words["key"].shift(1 - n, fill_value=0)).to_series()
        yield n, key, doc.eq_missing(doc.shift(1 - n))


def phrases(words: pl.DataFrame, longest: int) -> Iterator[tuple[int, pl.DataFrame]]:
    """For each length, the phrase at each row `at`.

    One `is_telling` if it fits in its document, and is more than function words.
    """
    is_telling = words["is_content"]
    starts = words.select("author_id", "doc").with_row_index("at")
    for n, key, fits in phrase_keys(words, longest):
        is_telling = is_telling | words["is_content"].shift(1 - n)
        yield n, starts.with_columns(key=key, is_telling=fits & is_telling)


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
    words = written.str.to_lowercase().str.extract_all(WORD_OR_MASK).list.eval(pl.element().hash())
    key, n = words.list.first(), words.list.len().cast(pl.Int32)
    for step in range(1, n.to_numpy().max(initial=0)):
        longer = pl.lit(key) * _MIXER + words.list.get(step, null_on_oob=True)
        key = pl.select(pl.coalesce(longer, key)).to_series()
    return pl.DataFrame({"key": key, "n": n})
