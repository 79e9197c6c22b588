"""One suspect: whether the author of some known texts wrote an unknown one."""

from dataclasses import replace

import polars as pl

from ...errors import BlackgramError
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ...settings import resolved
from ...settings.answers import VerifySettings
from ...settings.etl import ReadSettings
from ...training.data.texts import StyleModel
from ..abstention import UNLIKE
from ..documents import IS_BLANK, PLAIN_TEXT, Sources, n_passages, numbered_batches, passages
from ..reasons import reasons_for
from ..shared_passages import set_aside
from .calibration import CalibrationTexts
from .unmasking import unmasked
from .verification import Scales, Verification, averaged

MOST_KNOWN = 12  # texts, the longest
SUSPECT, OTHERS = "the suspect", "other authors"


def verify_suspect(
    model: StyleModel,
    known: Sources,
    unknown: Sources,
    others: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    progress: Progress,
) -> Verification:
    """The evidence is the mean over the known texts, each of which is weighed at its length."""
    warnings: list[str] = []
    reading = resolved(
        ReadSettings, {"encoding": settings["encoding"], "drop_quotes": settings["drop_quotes"]}
    )
    own, asked = (
        _texts(one, reading, warnings, side)
        for side, one in (("known", known), ("unknown", unknown))
    )
    if asked.height > 1:
        raise BlackgramError(
            f"There are {asked.height:,} unknown texts, and a suspect is tried on one.\n"
            "Name the known texts first, and then one file."
        )
    if asked["text"][0] in own["text"]:
        raise BlackgramError(
            "The unknown text is among the known ones.\nMove it out of their folder."
        )
    written = pl.concat([own.with_columns(is_unknown=False), asked.with_columns(is_unknown=True)])
    texts, notes = set_aside(written.with_columns(case=0, writer=pl.lit(None, pl.String)), settings)
    read = written.with_columns(texts)
    suspects, question = read.filter(~pl.col("is_unknown")), read.filter("is_unknown")
    if isinstance(others, CalibrationTexts) and set(others.rows["text"]) & set(written["text"]):
        warnings.append(
            "Some of the case's texts are among those to calibrate on, which weakens the "
            "evidence.\nGive --calibrate-on other authors' texts alone."
        )
    scales = Scales(model, others, texts, settings, progress)
    longest = suspects.sort(pl.col("text").str.len_chars(), "text").tail(MOST_KNOWN)["text"]
    weighed = scales.weighed(scales.crowd, longest, question["text"].gather([0] * len(longest)))
    answer = weighed.select(*averaged(), id=pl.lit(asked["doc_id"][0]))
    found = scales.verification(answer, scales.crowd, warnings + notes, written)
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


def _texts(sources: Sources, reading: ReadSettings, warnings: list[str], side: str) -> pl.DataFrame:
    rows = pl.concat(numbered_batches(sources, reading, warnings, uses_authors=False)).filter(
        ~IS_BLANK
    )
    if rows.is_empty():
        raise BlackgramError(f"Every {side} text is blank.\nGive a file with some text.")
    return rows.select("doc_id", PLAIN_TEXT)
