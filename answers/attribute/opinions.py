"""What each method says by itself, so that an answer that rests on one of them shows."""

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...notices import Notice
from ...settings.exploration import DeltaSettings
from ...wording import some
from ..delta import Delta
from .jury import Evidence, Jury
from .known import Known

TEXTS_AT_ONCE = 500


def opinions_of(
    jury: Jury, evidence: Evidence, questions: pl.DataFrame, settings: DeltaSettings
) -> pl.DataFrame:
    """doc_id, method, the author that it names, and its probability of the joint answer."""
    known, rows = jury.known, np.arange(questions.height)
    authors, best = pl.Series(known.authors), jury.among_authors(evidence).argmax(1)
    alone = (jury.bounded(jury.among_authors(evidence, n)) for n in range(len(jury.views.names)))
    found = {
        name: (one.argmax(1), one[rows, best])
        for name, one in zip(jury.views.names, alone, strict=True)
    }
    if (nearest := _by_delta(known, questions, settings)) is not None:
        found[f"{settings['distance']} Delta"] = nearest, np.full(len(rows), np.nan)
    frames = (
        questions.select(
            "doc_id",
            method=pl.lit(method),
            author=authors.gather(named),
            answer=authors.gather(best),
            probability_of_answer=pl.Series(chances).fill_nan(None),
        ).with_row_index("row")
        for method, (named, chances) in found.items()
    )
    return pl.concat(frames).sort("row", maintain_order=True).drop("row")


def _by_delta(known: Known, questions: pl.DataFrame, settings: DeltaSettings) -> np.ndarray | None:
    """The author whose passages are nearest on average; none where there are no words to count."""
    try:
        delta = Delta.fitted(known.rows["text"], settings)
    except BlackgramError:
        if settings["culling"]:
            raise
        return None
    members = np.eye(len(known.authors))[known.labels] / np.bincount(known.labels)
    parts = questions.iter_slices(TEXTS_AT_ONCE)
    return np.concatenate([(delta.distances(one["text"]) @ members).argmin(1) for one in parts])


def disagreements(opinions: pl.DataFrame) -> list[Notice]:
    """One method of many may be weak on these texts, so it takes a third of them."""
    dissent = (pl.col("author") != pl.col("answer")).mean().over("doc_id")
    ids = opinions.filter(3 * dissent >= 1)["doc_id"].unique(maintain_order=True)
    notice = Notice(
        "disagreement",
        f"The methods disagree about the author of: {some(ids.to_list(), 10)}.",
        "What each one says is under Reasons in the report of --html.",
        count=len(ids),
    )
    return [notice] * bool(len(ids))
