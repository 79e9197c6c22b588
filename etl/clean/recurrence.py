"""Counting a text's sentences and phrases in documents, to learn which of them are clues."""

import polars as pl

from ..text.phrases import in_documents, phrase_keys, spelled, vocabulary_of
from .spans import IS_STAND_IN, Text

# Of an author's documents, as a number and as a share. With the rules of evidence/suspects.sql they
# were chosen on the tuning sets that docs/cleaning.md names.
LEAST_FOR_TEMPLATE = 3, 0.03
LEAST_FOR_PHRASE = 4, 0.05
TEMPLATE = 0  # in place of a phrase's length


def recurring(
    text: Text, sentences: pl.DataFrame, longest: int, is_first: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What is in enough of an author's documents: author_id, key, n_own, n, kind and is_name.

    `sentences` are the text's templates. Also returns the words outside those that recur, whose
    phrases alone are counted.
    """
    sizes = text.words.group_by("author_id").agg(size=pl.col("doc").n_unique())
    repeated = _enough(sentences, sizes, *LEAST_FOR_TEMPLATE)
    rows = sentences.join(repeated, on=["author_id", "key"])["row"]
    words = text.words.filter(~pl.col("row").is_in(rows.implode()))
    found = [
        repeated.select(
            "author_id", "key", "n_own", n=TEMPLATE, kind=pl.lit("template"), is_name=False
        )
    ]
    starts = words.select("author_id", "doc").with_row_index("at")
    is_lower = words["is_content"] & ~words["is_marked"]
    is_stand_in = words.select(IS_STAND_IN & is_first).to_series()
    has_content, has_lower, has_stand_in = words["is_content"], is_lower, is_stand_in
    kind = pl.when(pl.col("has_content").any()).then(pl.lit("phrase")).otherwise(pl.lit("slot"))
    is_name = pl.col("has_content").any() & (pl.mean("has_lower") < 0.2)
    may_recur = pl.repeat(True, words.height, eager=True)
    for n, key, fits in phrase_keys(words.select("key", doc="row"), longest):
        has_content = has_content | words["is_content"].shift(1 - n, fill_value=False)
        has_lower = has_lower | is_lower.shift(1 - n, fill_value=False)
        has_stand_in = has_stand_in | is_stand_in.shift(1 - n, fill_value=False)
        tried = starts.with_columns(
            key=key, has_content=has_content, has_lower=has_lower, has_stand_in=has_stand_in
        )
        tried = tried.filter(may_recur & fits)
        uses = tried.join(_enough(tried, sizes, *LEAST_FOR_PHRASE), on=["author_id", "key"])
        # Where a name stood can tell too, as in `at X`, but only a habit is worth its sentences.
        is_telling = pl.col("has_content") | pl.col("has_stand_in") & pl.col("is_habit") & (n > 1)
        telling = uses.filter(is_telling).group_by("author_id", "key", "n_own")
        found.append(telling.agg(n=n, kind=kind, is_name=is_name))
        # A phrase can recur only if both of the shorter ones in it do.
        recurs = pl.repeat(False, words.height, eager=True).scatter(uses["at"], True)
        may_recur = recurs & recurs.shift(-1, fill_value=False)
    return pl.concat(found), words


def _enough(uses: pl.DataFrame, sizes: pl.DataFrame, number: int, share: float) -> pl.DataFrame:
    n_own, size = pl.col("n_own"), pl.col("size")
    counts = in_documents(uses).filter(n_own >= number).join(sizes, on="author_id")
    return counts.filter(n_own >= share * size).with_columns(is_habit=2 * n_own >= size)


def holding(sentences: pl.DataFrame, words: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """How many documents hold each of some templates and phrases (key, n), and its `phrase`."""
    n_documents = pl.col("doc").n_unique().alias("n_documents")
    repeated = sentences.join(wanted.filter(n=TEMPLATE), on="key", how="semi").group_by("key")
    starts, longest = (
        words.select("doc").with_row_index("at"),
        wanted["n"].to_numpy().max(initial=1),
    )
    counted = pl.concat(
        starts.with_columns(key=key)
        .filter(fits, pl.col("key").is_in(wanted.filter(n=n)["key"].implode()))
        .group_by("key")
        .agg(n_documents, pl.first("at"), n=n)
        for n, key, fits in phrase_keys(words.select("key", doc="row"), longest)
    )
    phrase = spelled(words, vocabulary_of(words), counted["at"], counted["n"])
    return pl.concat(
        [
            repeated.agg(n_documents, pl.first("phrase")),
            counted.select("key", "n_documents", phrase=phrase),
        ]
    )
