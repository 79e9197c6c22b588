"""Whether the author of some known texts wrote an unknown one, and how strong the evidence is."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from ...errors import BlackgramError
from ...etl.store.warehouse import Warehouse
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings.answers import VerifySettings
from ...training.data.texts import StyleModel
from ...wording import some
from .. import abstention
from ..documents import PLAIN_TEXT
from ..provenance import provenance
from ..shared_passages import set_aside
from .calibration import FEWEST_AUTHORS, CalibrationTexts, as_compared, own_texts, stored_texts
from .crowd import Crowd
from .lengths import RUNGS, top_rung
from .pairs import ABSTENTION, VerificationScores
from .scales import Scale
from .strength import in_words
from .suspect import explained
from .weighing import LOGS, WEIGHED, Weigher

MOST_KNOWN = 12  # texts of a case, the longest
AMPLE_AUTHORS, AMPLE_CROWD = 10, 40
POOR_AUC = 0.6
LITTLE_TRUST = 0.5
NO_ANSWER = "no answer"


@dataclass(frozen=True)
class Calibration:
    source: str = "nothing"
    n_authors: int = 0  # 0 where they are not known, and a fixed scale stands in
    n_texts: int = 0
    auc: float = np.nan  # these are of the pairs of those texts, cut to `length`
    cllr: float = np.nan
    largest_ratio: float = 1.0  # that so many texts can bear
    length: int = 0  # in characters, near the median pair's


@dataclass(frozen=True)
class Verification(Noticed):
    rows: pl.DataFrame  # id, value
    calibration: Calibration
    scores: VerificationScores | None
    # id, value, likelihood_ratio, its low and high, support (in words), and why_not if it abstains
    evidence: pl.DataFrame = field(default_factory=pl.DataFrame)
    tippett: pl.DataFrame = field(default_factory=pl.DataFrame)
    # These four are for one suspect.
    known: list[str] = field(default_factory=list)  # the ids of the texts that were weighed
    reasons: pl.DataFrame = field(default_factory=pl.DataFrame)
    words: pl.DataFrame = field(default_factory=pl.DataFrame)  # piece, log_ratio
    unmasking: pl.DataFrame = field(default_factory=pl.DataFrame)
    provenance: dict[str, str] = field(default_factory=dict)
    command: str | None = None  # that repeats it, if it was kept as a case


def verify(
    model: StyleModel,
    cases: pl.DataFrame,
    others: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    notices: Notices,
    progress: Progress,
) -> Verification:
    """`cases` has a row for each text, with its `case` and `is_unknown`. A suspect's have a doc_id.

    Given a warehouse in place of `others`, it finds the best crowd at hand.
    """
    written = cases.with_columns(PLAIN_TEXT, writer=pl.lit(None, pl.String))
    read = written.with_columns(set_aside(written, settings, notices))
    if (read["text"] == "").all():
        raise BlackgramError("Every text of the pairs is blank.\nGive each pair two texts.")
    asked = read.filter("is_unknown")
    order = pl.struct(pl.col("text").str.len_chars().alias("n"), "text").rank(
        "ordinal", descending=True
    )
    known = read.filter(~pl.col("is_unknown")).unique(["case", "text"], maintain_order=True)
    known = known.filter(order.over("case") <= MOST_KNOWN)
    progress("Calibrating", 0)
    crowd = others if isinstance(others, CalibrationTexts) else own_texts(read)
    if isinstance(others, Warehouse):
        crowd = crowd or stored_texts(model, others, written["text"], notices)
    texts = {"the texts compared": written.select("case", "text")}
    if crowd is None:
        none = {name: pl.lit(None, kind) for name, kind in WEIGHED.items()}
        weighed = asked.select("case", **none, why_not=pl.lit(abstention.ALONE))
        calibration, more = Calibration(), dict[str, Any]()
    else:
        weigher = _weigher(model, as_compared(crowd, settings), settings, progress)
        pairs = known.select("case", known="text").join(
            asked.select("case", unknown="text"), "case", maintain_order="left"
        )
        weighed = weigher.weighed(pairs)
        rungs = weighed["rung"].drop_nulls().sort()
        rung = rungs[len(rungs) // 2] if len(rungs) else weigher.crowd.top
        scale, n_authors = weigher.scale(rung), crowd.rows["author"].n_unique() * crowd.has_authors
        calibration = Calibration(
            crowd.name,
            n_authors,
            crowd.rows.height,
            *scale.figures(),
            scale.largest,
            int(RUNGS[rung]),
        )
        more = {"tippett": scale.tippett()}
        if "doc_id" in cases and weighed["why_not"][0] is None:
            known = known.filter(weigher.crowd.words.faults_of(known["text"]).is_null())
            if left_out := sorted(set(cases["doc_id"]) - {*known["doc_id"], *asked["doc_id"]}):
                cause = f"These known texts were not weighed: {some(left_out)}."
                cure = f"Only the {MOST_KNOWN} longest count, and no repeat, scrap or foreign text."
                notices.add("unweighed-texts", cause, cure, len(left_out))
            more |= explained(weigher.crowd, rung, known, asked, progress)
        notices += _doubts(model, crowd, calibration, weighed, written["text"])
        texts["the calibration's texts"] = crowd.rows.select("author", "text")
    for why, count in weighed["why_not"].drop_nulls().value_counts().sort("why_not").iter_rows():
        what = f"Pairs that get no answer, since {why}"
        notices.tally("abstention", what, count, abstention.CURES[why])
    evidence = _evidence(weighed, settings["abstain"])
    return Verification(
        evidence.select("id", "value"),
        calibration,
        None,
        evidence,
        known=known["doc_id"].to_list() if "doc_id" in cases else [],
        provenance={"model": model.description} | provenance(settings, texts),
        notices=notices,
        **more,
    )


def _weigher(
    model: StyleModel, texts: CalibrationTexts, settings: VerifySettings, progress: Progress
) -> Weigher:
    # An author can calibrate only as far as two of his or her works reach.
    works = texts.rows.group_by("author", "group").agg(n=pl.col("text").str.len_chars().max())
    reaches = works.group_by("author").agg(pl.col("n").top_k(2).min())["n"]
    per_author = 1 if texts.has_authors else 2
    top = top_rung(reaches, FEWEST_AUTHORS * per_author, AMPLE_CROWD // 2 * per_author)
    crowd = Crowd(model, texts.rows, top, settings["lang"], settings["ngrams"])
    return Weigher(crowd, Scale.fitted if texts.has_authors else Scale.fixed, progress)


def _evidence(weighed: pl.DataFrame, margin: float) -> pl.DataFrame:
    is_weighed, ratio = pl.col("why_not").is_null(), pl.col("likelihood_ratio")
    rows = weighed.with_columns(pl.when(is_weighed).then(pl.col(LOGS).exp()))
    rows = rows.with_columns(likelihood_ratio=pl.col("log_ratio").fill_null(1))
    value = ratio / (1 + ratio)
    is_given = is_weighed & ((value - ABSTENTION).abs() >= margin)
    support = pl.Series(list(map(in_words, rows["likelihood_ratio"])))
    return rows.select(
        pl.col("case").alias("id"),
        pl.when(is_given).then(value).otherwise(ABSTENTION).alias("value"),
        ratio,
        "low",
        "high",
        pl.when(is_given).then(support).otherwise(pl.lit(NO_ANSWER)).alias("support"),
        "why_not",
    )


def _doubts(
    model: StyleModel,
    crowd: CalibrationTexts,
    calibration: Calibration,
    weighed: pl.DataFrame,
    written: pl.Series,
) -> Notices:
    notices, cure = Notices(), abstention.CURES[abstention.UNLIKE]
    if not crowd.has_authors:
        notices.add(
            "uncalibrated",
            f"Each pair is measured against the others' {crowd.rows.height:,} texts, on a fixed "
            "and cautious scale. If most are by one author, the values are too low.",
            cure,
            count=crowd.rows.height,
        )
    elif calibration.n_authors < AMPLE_AUTHORS:
        cause = f"The calibration rests on only {calibration.n_authors} authors."
        notices.add("few-authors", cause, cure, count=calibration.n_authors)
    if calibration.auc < POOR_AUC:
        notices.add(
            "poor-calibration",
            f"{model.name} hardly tells the authors of {crowd.name} apart, so the values "
            "say little.",
            cure,
        )
    shrunk = weighed.filter(
        pl.col("trust") < LITTLE_TRUST, pl.col("log_ratio") > 0, pl.col("why_not").is_null()
    )
    notices.tally(
        "shared-subject",
        "Pairs whose ratio was shrunk towards 1, since they share a subject or a genre that the "
        "other texts lack",
        shrunk.height,
        "Give --calibrate-on other authors' texts on that subject.",
    )
    if crowd.has_authors and written.is_in(crowd.rows["text"].implode()).any():
        notices.add(
            "calibrated-on-case",
            "Some of the case's texts are among those to calibrate on, which weakens the evidence.",
            "Give --calibrate-on other authors' texts alone.",
        )
    if trained_on := model.overlap([], written.unique().to_list()).texts:
        notices.add(
            "trained-on",
            f"{model.name} was trained on {len(trained_on):,} of the pairs' texts, and the "
            "calibration is for authors new to it.",
            count=len(trained_on),
        )
    return notices
