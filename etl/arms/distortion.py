"""Stamatatos's text distortion: all but the most frequent words become `*`, and numbers `#`."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ... import sql
from ...settings.etl import DistortionSettings, Marks
from ...sql import Connection

WORD = r"[\p{L}\p{M}]+"


@dataclass(frozen=True)
class Distortion:
    words: Sequence[str]  # in lower case; they are kept in any case
    marks: Marks

    @classmethod
    def of_corpus(
        cls, connection: Connection, corpus_key: int, settings: DistortionSettings
    ) -> "Distortion":
        ranked = (
            sql.frame(connection, "arms/word_counts", corpus_key=corpus_key, word=WORD)
            .group_by(_folded(pl.col("word")))
            .sum()
            .sort("uses", "word", descending=[True, False])
        )
        return cls(ranked["word"].head(settings.frequent_words).to_list(), settings.marks)

    def apply(self, texts: pl.Expr) -> pl.Expr:
        run = pl.element()
        letter, digit = (r"\p{L}\p{M}*|\p{M}+", r"\p{Nd}")
        if self.marks == "word":
            letter, digit = WORD, r"\p{Nd}+"
        is_frequent = _folded(run).is_in(pl.Series(self.words, dtype=pl.String).implode())
        masked = pl.when(is_frequent).then(run).otherwise(run.str.replace_all(letter, "*"))
        runs = texts.str.replace_all(digit, "#").str.extract_all(rf"{WORD}|[^\p{{L}}\p{{M}}]+")
        return runs.list.eval(masked).list.join("")

    def of_strings(self, strings: list[str]) -> list[str]:
        return (
            pl.select(self.apply(pl.lit(pl.Series(strings, dtype=pl.String)))).to_series().to_list()
        )


def _folded(words: pl.Expr) -> pl.Expr:
    return words.str.to_lowercase().str.normalize("NFC")
