"""The figures of a leak: on a panel of authors, and on a whole version of a corpus's text."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from ... import sql
from ...progress import Progress
from ...sql import Connection
from ..tasks.threads import in_threads
from ..text.normal_forms import visible
from ..text.words import WORD
from .attack import N_PHRASES, Attack, telling_phrases
from .classifier import classifier_accuracy
from .masks import STAND_IN
from .names_left import signed
from .panel_words import PanelWords
from .style import style_accuracy
from .worst_phrases import worst_phrases

CHARACTERS_AT_ONCE = 5_000_000
BATCHES_AT_ONCE = 10  # since each query reads all the text
FIGURES = ("one_phrase", "ten_phrases", "chance", "classifier", "style")


class Panel:
    """Some authors' `documents`, as `sampled` has them, with a `text` unless emptied."""

    def __init__(self, documents: pl.DataFrame, function_words: list[str]) -> None:
        self.texts = texts = documents.drop_nulls("text").with_columns(visible(pl.col("text")))
        self.words = PanelWords.of(texts, function_words)
        # Where the attack learns on half of the held-out documents, each half has its turn.
        is_taught = pl.col("is_held_out") & pl.col("is_learned")
        is_swapped = pl.col("is_held_out") & is_taught.any().over("author_id")
        swapped = documents.with_columns(is_learned=pl.col("is_learned") ^ is_swapped)
        turns = [documents, *[swapped] * (not swapped.equals(documents))]
        telling = telling_phrases(self.words, documents)
        self.attacks = [Attack.on(telling, one, pl.col("text").is_not_null()) for one in turns]

    @property
    def n_tested(self) -> int:
        return pl.concat(attack.tested for attack in self.attacks).n_unique()

    def named(self, n_phrases: int = N_PHRASES) -> pl.DataFrame:
        turns = pl.concat(attack.named(n_phrases) for attack in self.attacks)
        return turns.group_by("author_id").mean().sort("author_id")

    def leak(self) -> dict[str, float]:
        """The share of documents that ten phrases have `named`, and that `chance` would."""
        return self.named().drop("author_id").mean().fill_null(0).row(0, named=True)

    def classifier(self) -> float | None:
        return classifier_accuracy(self.words, self.texts)

    def worst_phrases(self, top: int) -> pl.DataFrame:
        return worst_phrases(self.attacks[0], self.words, self.texts, top)


def measure(
    connection: Connection,
    version: str,
    function_words: list[str],
    ordinary_words: list[str],
    top: int,
    n_threads: int,
    progress: Progress,
) -> tuple[dict[str, Any], list[pl.DataFrame]]:
    """A row of the view `leaks` for the table `judged`, and each panel's worst phrases."""
    progress(f"Measuring {version}", 0)
    count = sql.row(connection, "clean/leaks/batches", batch_characters=CHARACTERS_AT_ONCE)
    batches = (
        batch
        for first in range(0, count["n_batches"], BATCHES_AT_ONCE)
        for batch in sql.frame(
            connection, "clean/leaks/batch", first=first, beyond=first + BATCHES_AT_ONCE, **count
        ).partition_by("batch")
    )
    totals = totals_of(batches, ordinary_words, n_threads) | {"n_tested": 0}

    def measured(documents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, int]:
        panel = Panel(documents, function_words)
        named = panel.named(1).select("author_id", one_phrase="named")
        figures = (
            panel.named()
            .join(named, on="author_id")
            .with_columns(
                ten_phrases="named",
                classifier=pl.lit(panel.classifier(), pl.Float64),
                style=pl.lit(style_accuracy(panel.texts, panel.words), pl.Float64),
            )
        )
        return figures, panel.worst_phrases(top), panel.n_tested

    by_author, phrases = [], []
    numbers = sql.frame(connection, "clean/leaks/panels")["panel"]
    panels = (sql.frame(connection, "clean/leaks/panel", panel=number) for number in numbers)
    for named, worst, n_tested in in_threads(measured, panels, n_threads):
        by_author.append(named)
        phrases.append(worst)
        totals["n_tested"] += n_tested
        progress(f"Measuring {version}", len(phrases), len(numbers))
    figures = dict.fromkeys(FIGURES) | {"n_authors": 0}
    if by_author:
        summed = pl.concat(by_author).select(pl.mean(*FIGURES), n_authors=pl.len())
        figures = summed.row(0, named=True)
    return totals | figures, phrases


def totals_of(
    batches: Iterable[pl.DataFrame], ordinary_words: list[str], n_threads: int = 1
) -> dict[str, Any]:
    """Of texts with doc, author and labels. A stand-in is no word that was kept."""

    def counted(texts: pl.DataFrame) -> tuple[int, int, int]:
        with sql.connect(threads=1) as apart:
            n_signed = len(signed(apart, texts, ordinary_words))
        return n_words_in(texts["text"]), n_signed, texts.height

    counts = zip((0, 0, 0), *in_threads(counted, batches, n_threads), strict=True)
    n_words, n_signed, n_documents = map(sum, counts)
    return {"n_words": n_words, "name_left": n_signed / max(n_documents, 1)}


def n_words_in(texts: pl.Series) -> int:
    texts = pl.select(visible(pl.lit(texts))).to_series()
    stand_ins = texts.str.count_matches(rf"(?-u:\b){STAND_IN}(?-u:\b)")
    return int(texts.str.count_matches(WORD).sum()) - int(stand_ins.sum())
