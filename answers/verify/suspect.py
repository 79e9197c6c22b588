"""One suspect: whether the author of some known texts wrote an unknown one."""

from dataclasses import replace

import polars as pl

from ...errors import BlackgramError
from ...etl.store.warehouse import Warehouse
from ...etl.text.passages import n_passages, passages
from ...notices import Notices
from ...progress import Progress
from ...settings.answers import VerifySettings
from ...training.data.texts import StyleModel
from ..abstention import UNLIKE
from ..documents import IS_BLANK, PLAIN_TEXT
from ..reasons import reasons_for
from ..shared_passages import set_aside
from ..sources import Reader, Sources
from .calibration import CalibrationTexts
from .unmasking import unmasked
from .verification import Scales, Verification, averaged

MOST_KNOWN = 12  # texts, the longest
SUSPECT, OTHERS = "the suspect", "other authors"


def texts_of(
    known: Sources, unknown: Sources, reader: Reader, settings: VerifySettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The other reading flags are for the texts to calibrate on."""
    own = ("encoding", "drop_quotes", "known_where", "unknown_where")
    reading = {name: value for name, value in settings.items() if name in own}
    return reader.unlabelled("known", known, reading), reader.unlabelled(
        "unknown", unknown, reading
    )


def verify_suspect(
    model: StyleModel,
    known: pl.DataFrame,
    unknown: pl.DataFrame,
    others: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    notices: Notices,
    progress: Progress,
) -> Verification:
    """The evidence is the mean over the known texts, each of which is weighed at its length."""
    own, asked = _written(known, "known"), _written(unknown, "unknown")
    if asked.height > 1:
        raise BlackgramError(
            f"There are {asked.height:,} unknown texts, and a suspect is tried on one.\n"
            "Name the known texts first, and then one file, or select one with --unknown-where."
        )
    if asked["text"][0] in own["text"]:
        raise BlackgramError(
            "The unknown text is among the known ones.\nMove it out of their folder."
        )
    written = pl.concat([own.with_columns(is_unknown=False), asked.with_columns(is_unknown=True)])
    texts = set_aside(
        written.with_columns(case=0, writer=pl.lit(None, pl.String)), settings, notices
    )
    read = written.with_columns(texts)
    suspects, question = read.filter(~pl.col("is_unknown")), read.filter("is_unknown")
    if isinstance(others, CalibrationTexts) and set(others.rows["text"]) & set(written["text"]):
        notices.add(
            "calibrated-on-case",
            "Some of the case's texts are among those to calibrate on, which weakens the evidence.",
            "Give --calibrate-on other authors' texts alone.",
        )
    scales = Scales(model, others, texts, settings, progress)
    longest = suspects.sort(pl.col("text").str.len_chars(), "text").tail(MOST_KNOWN)["text"]
    weighed = scales.weighed(scales.crowd, longest, question["text"].gather([0] * len(longest)))
    answer = weighed.select(*averaged(), id=pl.lit(asked["doc_id"][0]))
    found = scales.verification(answer, scales.crowd, notices, written)
    if found.evidence["why_not"][0] not in (None, UNLIKE):
        return found
    crowd = scales.crowd.peers(answer["rung"][0])
    both = [
        passages(suspects, n_passages()).select("doc_id", "text", author=pl.lit(SUSPECT)),
        crowd.select(doc_id="author", text="text", author=pl.lit(OTHERS)),
    ]
    reasons = reasons_for(
        pl.concat(both), question.with_columns(author=pl.lit(SUSPECT), rival=pl.lit(OTHERS))
    )
    progress("Unmasking", 0)
    curves = unmasked(question["text"][0], " ".join(suspects["text"]), scales.known.rows)
    return replace(found, reasons=reasons.rows, unmasking=curves)


def _written(texts: pl.DataFrame, side: str) -> pl.DataFrame:
    if (rows := texts.filter(~IS_BLANK)).is_empty():
        raise BlackgramError(f"Every {side} text is blank.\nGive a file with some text.")
    return rows.select("doc_id", PLAIN_TEXT)
