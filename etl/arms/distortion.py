"""Stamatatos's text distortion: all but the most frequent words become `*`, and numbers `#`."""

import polars as pl

from ... import sql
from ...settings.etl import DistortionSettings
from ...sql import Connection
from ..text.normal_forms import terms_of
from .documents import Learned

WORD = r"[\p{L}\p{M}]+"  # no digits, unlike the text layer's: saved models depend on it


class Distortion:
    @staticmethod
    def learn(connection: Connection, corpus_key: int, settings: DistortionSettings) -> Learned:
        """The words are in lower case, and are kept in any case."""
        ranked = (
            sql.frame(connection, "arms/word_counts", corpus_key=corpus_key, word=WORD)
            .group_by(terms_of(pl.col("word")))
            .sum()
            .sort("uses", "word", descending=[True, False])
        )
        words = ranked["word"].head(settings["frequent_words"]).to_list()
        return {"words": words, "marks": settings["marks"]}

    @staticmethod
    def apply(texts: pl.Expr, learned: Learned) -> pl.Expr:
        run = pl.element()
        letter, digit = (r"\p{L}\p{M}*|\p{M}+", r"\p{Nd}")
        if learned["marks"] == "word":
            letter, digit = WORD, r"\p{Nd}+"
        is_frequent = terms_of(run).is_in(pl.Series(learned["words"], dtype=pl.String).implode())
        starred = pl.when(is_frequent).then(run).otherwise(run.str.replace_all(letter, "*"))
        runs = texts.str.replace_all(digit, "#").str.extract_all(rf"{WORD}|[^\p{{L}}\p{{M}}]+")
        return runs.list.eval(starred).list.join("")
