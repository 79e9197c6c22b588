"""The figures of a leak: on a panel of authors, and on a whole version of a corpus's text."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from ... import sql
from ...progress import Progress
from ...sql import Connection
from ..text.words import WORD
from .attack import N_PHRASES, Attack, telling_phrases
from .classifier import classifier_accuracy
from .masks import STAND_IN
from .names_left import signed
from .panel_words import PanelWords
from .worst_phrases import worst_phrases

CHARACTERS_AT_ONCE = 5_000_000
FIGURES = ("one_phrase", "ten_phrases", "chance", "classifier", "style")


class Panel:
    """Some authors' `documents`, as `sampled` has them, with a `text` unless emptied."""

    def __init__(self, documents: pl.DataFrame, function_words: list[str]) -> None:
        self.texts = texts = documents.drop_nulls("text")
        self.words = PanelWords.of(texts, function_words)
        # Where the attack learns on half of the held-out documents, each half has its turn.
        is_taught = pl.col("is_held_out") & pl.col("is_learned")
        is_swapped = pl.col("is_held_out") & is_taught.any().over("author_id")
        swapped = documents.with_columns(is_learned=pl.col("is_learned") ^ is_swapped)
        turns = [documents, *[swapped] * (not swapped.equals(documents))]
        telling = telling_phrases(self.words)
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
    progress: Progress,
) -> tuple[dict[str, Any], list[pl.DataFrame]]:
    """A row of the view `leaks` for the table `judged`, and each panel's worst phrases."""
    from .style import style_accuracy  # a run does without scikit-learn, which is slow to import

    count = sql.row(connection, "clean/leaks/batches", batch_characters=CHARACTERS_AT_ONCE)
    batches = (
        sql.frame(connection, "clean/leaks/batch", batch=batch, **count)
        for batch in range(count["n_batches"])
    )
    totals = totals_of(connection, batches, ordinary_words) | {"n_tested": 0}
    by_author, phrases = [], []
    numbers = sql.frame(connection, "clean/leaks/panels")["panel"]
    for number in numbers:
        progress(f"Measuring {version}", number, len(numbers))
        panel = Panel(sql.frame(connection, "clean/leaks/panel", panel=number), function_words)
        by_author.append(
            panel.named()
            .join(panel.named(1).select("author_id", one_phrase="named"), on="author_id")
            .with_columns(
                ten_phrases="named",
                classifier=pl.lit(panel.classifier(), pl.Float64),
                style=pl.lit(style_accuracy(panel.texts, panel.words), pl.Float64),
            )
        )
        totals["n_tested"] += panel.n_tested
        phrases.append(panel.worst_phrases(top))
    figures = dict.fromkeys(FIGURES) | {"n_authors": 0}
    if by_author:
        summed = pl.concat(by_author).select(pl.mean(*FIGURES), n_authors=pl.len())
        figures = summed.row(0, named=True)
    return totals | figures, phrases


def totals_of(
    connection: Connection, batches: Iterable[pl.DataFrame], ordinary_words: list[str]
) -> dict[str, Any]:
    """Of texts with doc, author and labels. A stand-in is no word that was kept."""
    n_words = n_signed = n_documents = 0
    for texts in batches:
        n_signed += len(signed(connection, texts, ordinary_words))
        n_words += n_words_in(texts["text"])
        n_documents += texts.height
    return {"n_words": n_words, "name_left": n_signed / max(n_documents, 1)}


def n_words_in(texts: pl.Series) -> int:
    stand_ins = texts.str.count_matches(rf"(?-u:\b){STAND_IN}(?-u:\b)")
    return int(texts.str.count_matches(WORD).sum()) - int(stand_ins.sum())
