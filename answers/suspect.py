"""One suspect: whether the author of some known texts wrote an unknown one."""

from dataclasses import replace

import numpy as np
import polars as pl

from ..errors import BlackgramError
from ..etl.store.warehouse import Warehouse
from ..progress import Progress
from ..settings import resolved
from ..settings.answers import VerifySettings
from ..settings.etl import ReadSettings
from ..training.data.texts import StyleModel
from .abstention import UNLIKE
from .calibration import CalibrationTexts, cut_to, default_texts
from .documents import IS_BLANK, PLAIN_TEXT, Sources, n_passages, numbered_batches, passages
from .reasons import reasons_for
from .shared_passages import set_aside
from .unmasking import unmasked
from .verification import Scales, Verification

MOST_PASSAGES = 12  # of each side, taken evenly
SUSPECT, OTHERS = "the suspect", "other authors"


def verify_suspect(
    model: StyleModel,
    known: Sources,
    unknown: Sources,
    others: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    progress: Progress,
) -> Verification:
    """The evidence is the mean over pairs of passages, which are not independent witnesses."""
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
    parts = passages(read, n_passages())
    turn, size = pl.int_range(pl.len()), pl.len()
    parts = parts.filter((turn * MOST_PASSAGES // size).is_first_distinct().over("is_unknown"))
    lengths = parts["text"].str.len_chars().to_numpy().astype(np.int64)
    if isinstance(others, Warehouse):
        others = default_texts(model, others, lengths)
    else:
        if others.rows["text"].is_in(written["text"].implode()).any():
            warnings.append(
                "Some of the case's texts are among those to calibrate on, which weakens the "
                "evidence.\nGive --calibrate-on other authors' texts alone."
            )
        others = replace(others, rows=cut_to(others.rows, lengths))
    scales = Scales(model, others, settings, progress)
    is_unknown = parts["is_unknown"].to_numpy()
    first, second = np.nonzero(~is_unknown[:, None] & is_unknown)
    progress("Verifying", 0)
    is_judged = pl.col("why_not").is_null()
    weighed = scales.weighed(scales.crowd, parts["text"], first, second).select(
        pl.col("log_ratio", "impostors").filter(is_judged).mean(),
        is_unlike=pl.col("is_unlike").mean() >= 0.5,
        why_not=pl.when(~is_judged.any()).then(pl.first("why_not")),
        id=pl.lit(asked["doc_id"][0]),
    )
    found = scales.verification(
        weighed, warnings + notes + scales.warnings(written["text"], scales.crowd), written
    )
    if found.evidence["why_not"][0] not in (None, UNLIKE):
        return found
    suspects, question = read.filter(~pl.col("is_unknown")), read.filter("is_unknown")
    crowd = scales.known.rows
    both = [
        passages(suspects, n_passages()).select("doc_id", "text", author=pl.lit(SUSPECT)),
        crowd.select(doc_id="author", text="text", author=pl.lit(OTHERS)),
    ]
    reasons = reasons_for(
        pl.concat(both), question.with_columns(author=pl.lit(SUSPECT), rival=pl.lit(OTHERS))
    )
    progress("Unmasking", 0)
    curves = unmasked(question["text"][0], " ".join(suspects["text"]), crowd)
    return replace(found, reasons=reasons.rows, unmasking=curves)


def _texts(sources: Sources, reading: ReadSettings, warnings: list[str], side: str) -> pl.DataFrame:
    rows = pl.concat(numbered_batches(sources, reading, warnings, uses_authors=False)).filter(
        ~IS_BLANK
    )
    if rows.is_empty():
        raise BlackgramError(f"Every {side} text is blank.\nGive a file with some text.")
    return rows.select("doc_id", PLAIN_TEXT)
