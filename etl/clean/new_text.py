"""What a run has learned, on text that it has not seen. The steps are those of evidence.py."""

import polars as pl

from ... import sql
from ...sql import Connection
from ..store.runs import Run
from ..text.words import function_words
from .run_leak import ordinary_words
from .setting import words_in_setting
from .spans import N_ROUNDS, Text
from .token_spans import in_tokens
from .vocabulary import Vocabulary


def spans_in(sentences: pl.DataFrame, clues: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """The spans that stored `clues`, with their keys, strike in new text."""
    text = Text(**vars(words_in_setting(sentences, vocabulary.function_words)))
    struck = [text.strike_names(vocabulary, clues)]
    for number in range(1, N_ROUNDS + 1):
        struck.append(text.strike(clues.filter(round=number), not vocabulary.judges_names))
    return in_tokens(sentences, pl.concat(struck, how="vertical_relaxed"))


def stored_vocabulary(connection: Connection, run: Run, lang: str) -> Vocabulary:
    if run.settings["selector"] == "tfidf":
        return Vocabulary.of([], pl.Series(dtype=pl.String))
    if run.rare_level is None:
        return Vocabulary.of(function_words(lang), ordinary_words(connection, run))
    words = sql.frame(connection, "clean/evidence/stored_vocabulary", level_set=run.level_set)
    return Vocabulary(function_words(lang), words)
