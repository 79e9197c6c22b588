"""Whether one author wrote both texts of a pair, and how strong the evidence is.

Each pair's likeness is weighed on a scale that is calibrated for its length.
"""

from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np
import polars as pl
from scipy import special

from ...errors import BlackgramError
from ...etl.store.warehouse import Warehouse
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings.answers import VerifySettings
from ...training.data.texts import StyleModel
from ...training.models.baselines import Untrained
from .. import abstention
from ..documents import PLAIN_TEXT, in_one_typography
from ..provenance import provenance
from ..shared_passages import set_aside
from .calibration import ADDRESSES, FEWEST_AUTHORS, CalibrationTexts, default_texts
from .crowd import Crowd, paired_dots
from .impostors import impostor_scores
from .lengths import MOST_PASSAGES, RUNGS, cut, rung_of, top_rung
from .pairs import ABSTENTION, Id, VerificationScores
from .scales import Scale
from .strength import in_words

SMALLEST_CROWD = 6
AMPLE_CROWD = 40
LARGEST_CROWD = 1000
PAIRS_AT_ONCE = 1000  # of passages
AMPLE_AUTHORS = 10
POOR_AUC = 0.6
WEIGHED = {"rung": pl.Int64} | dict.fromkeys(("log_ratio", "impostors", "is_unlike"), pl.Float64)


@dataclass(frozen=True)
class Calibration:
    source: str
    n_authors: int
    n_texts: int
    auc: float  # these are of the pairs of those texts, cut to `length`, that it was fitted on
    cllr: float = 1.0
    largest_ratio: float = 1.0  # that so many texts can bear
    length: int = 0  # in characters, near the median pair's


@dataclass(frozen=True)
class Verification(Noticed):
    rows: pl.DataFrame  # id, value
    calibration: Calibration
    scores: VerificationScores | None
    # id, value, likelihood_ratio, support (in words), impostors, and why_not if it abstains
    evidence: pl.DataFrame = field(default_factory=pl.DataFrame)
    tippett: pl.DataFrame = field(
        default_factory=pl.DataFrame
    )  # same, likelihood_ratio, share_above
    reasons: pl.DataFrame = field(default_factory=pl.DataFrame)  # these two are for one suspect
    unmasking: pl.DataFrame = field(default_factory=pl.DataFrame)
    provenance: dict[str, str] = field(default_factory=dict)
    command: str | None = None  # that repeats it, if it was kept as a case


class Scales:
    """Calibrated on texts whose authors are known."""

    def __init__(
        self,
        model: StyleModel,
        known: CalibrationTexts | Warehouse,
        asked: pl.Series,
        settings: VerifySettings,
        progress: Progress,
    ) -> None:
        """Given a warehouse in place of texts to calibrate on, it finds the best at hand."""
        progress("Calibrating", 0)
        self.model, self._settings, self._progress = model, settings, progress
        if isinstance(known, Warehouse):
            known = default_texts(model, known)
        self.known = known = replace(known, rows=in_one_typography(known.rows, settings))
        by_default = isinstance(model, Untrained) and model.joins_ngrams
        self._with_ngrams = by_default if settings["ngrams"] is None else settings["ngrams"]
        # An author can calibrate only as far as two of his or her works reach.
        works = known.rows.group_by("author", "group").agg(n=pl.col("text").str.len_chars().max())
        reaches = works.group_by("author").agg(pl.col("n").top_k(2).min())["n"]
        top = top_rung(reaches, FEWEST_AUTHORS, AMPLE_CROWD // 2)
        if not known.is_chosen:  # saves time, but lets one pair affect another
            top = min(top, rung_of(asked.str.len_chars()).max())
        self.crowd = self.crowd_of(known.rows, top)
        self._scale = cache(partial(Scale, self.crowd))

    def crowd_of(self, rows: pl.DataFrame, top: int) -> Crowd:
        return Crowd(self.model, rows, top, self._settings["lang"], self._with_ngrams)

    def weighed(self, crowd: Crowd, first: pl.Series, second: pl.Series) -> pl.DataFrame:
        """For each pair of texts: rung, log_ratio, impostors, is_unlike and why_not.

        A text that is longer than the crowd's is read as passages, whose evidence is averaged.
        """
        faults = crowd.words.faults_of(first).fill_null(crowd.words.faults_of(second))
        pairs = faults.to_frame("why_not").with_row_index("pair")
        left, right = (
            cut(
                pairs.with_columns(text=texts, source=texts.hash()).filter(faults.is_null()),
                crowd.top,
                MOST_PASSAGES,
            ).with_columns(turn=pl.int_range(pl.len()).over("pair"))
            for texts in (first, second)
        )
        crossed = left.join(right, "pair", maintain_order="left_right")
        parts = [pl.DataFrame(schema=WEIGHED), pairs.drop_nulls()]
        for some in crossed.iter_slices(PAIRS_AT_ONCE):
            self._progress("Verifying", some["pair"][0], len(first))
            parts.append(self._weighed_passages(crowd, some))
        rows = pl.concat(parts, how="diagonal_relaxed")
        return rows.group_by("pair").agg(averaged()).sort("pair")

    def _weighed_passages(self, crowd: Crowd, pairs: pl.DataFrame) -> pl.DataFrame:
        right = pairs.select(source="source_right", text="text_right")
        sides = pl.concat([pairs.select("source", "text"), right])
        places = sides.select(pl.struct("source", "text").rank("dense") - 1).to_series().to_numpy()
        passages = sides[np.unique(places, return_index=True)[1]]
        first, second = places.reshape(2, -1)
        placed, are_new = crowd.place(passages), crowd is self.crowd
        likeness = np.transpose(
            [
                one.likeness(first, second, one.pair_cosines(first, second, are_new=are_new))
                for one in placed
            ]
        )
        # The lengths' harmonic mean, in which the shorter text counts most.
        shortness = 1 / sides["text"].str.len_chars().to_numpy().reshape(2, -1)
        rungs = rung_of(1 / shortness.mean(0)).clip(max=self.crowd.top)
        log_ratios, is_unlike, impostors = np.zeros((3, pairs.height))
        for rung in np.unique(rungs):
            scale, on = self._scale(int(rung)), rungs == rung
            log_ratios[on] = scale.log_ratios(likeness[on])
            if are_new:
                is_unlike[on] = scale.genre.are_unlike(passages["text"], first[on], second[on])
        # The impostors are slow, so they try each passage once at most.
        is_tried = (pairs["turn"] == pairs["turn_right"]).to_numpy()
        impostors[~is_tried] = np.nan
        impostors[is_tried] = impostor_scores(placed[0], first[is_tried], second[is_tried])
        # Two texts with vectors of zeros would lie together, and pass for one author's.
        is_unread = paired_dots(placed[0].units, placed[0].units) == 0
        return pairs.select(
            "pair",
            rung=rungs,
            log_ratio=log_ratios,
            impostors=pl.Series(impostors).fill_nan(None),
            # They span two centuries, so any two texts of one period stand out among them.
            is_unlike=is_unlike.clip(min=are_new and self.known.name == ADDRESSES),
            why_not=pl.when(is_unread[first] | is_unread[second]).then(pl.lit(abstention.FOREIGN)),
        )

    def verification(
        self, weighed: pl.DataFrame, crowd: Crowd, notices: Notices, asked: pl.DataFrame
    ) -> Verification:
        """`weighed` has an id for each answer, and `asked` has each `text`."""
        judged, why_not = weighed["rung"].drop_nulls().sort(), pl.col("why_not")
        usual = judged[len(judged) // 2] if len(judged) else self.crowd.top
        rungs = weighed["rung"].fill_null(usual)
        bound = pl.Series([np.log(self._scale(rung).largest) for rung in rungs])
        scale, known = self._scale(usual), self.known.rows
        counts = known["author"].n_unique(), known.height
        calibration = Calibration(self.known.name, *counts, *scale.figures(), int(RUNGS[usual]))
        notices += self._doubts(calibration, asked["text"], crowd)
        # A strange genre only makes texts more alike, so it cannot explain a difference.
        unlike = pl.when((pl.col("is_unlike") >= 0.5) & (pl.col("log_ratio") > 0)).then(
            pl.lit(abstention.UNLIKE)
        )
        rows = weighed.with_columns(why_not.fill_null(unlike)).with_columns(
            likelihood_ratio=pl.when(why_not.is_null())
            .then(pl.col("log_ratio").clip(-bound, bound).exp())
            .otherwise(1),
            impostors=pl.when(why_not.is_null() | (why_not == abstention.UNLIKE)).then("impostors"),
        )
        chances = special.expit(np.log(rows["likelihood_ratio"].to_numpy()))
        values = np.where(
            abs(chances - ABSTENTION) <= self._settings["abstain"], ABSTENTION, chances
        )
        support = pl.Series(list(map(in_words, rows["likelihood_ratio"])))
        evidence = rows.select(
            "id",
            pl.Series("value", values),
            "likelihood_ratio",
            pl.when(why_not.is_null() & pl.Series(values == chances))
            .then(support)
            .otherwise(pl.lit("no answer"))
            .alias("support"),
            "impostors",
            "why_not",
        )
        for why, count in (
            rows.drop_nulls("why_not").group_by("why_not", maintain_order=True).len().iter_rows()
        ):
            what = f"Pairs that get {ABSTENTION}, since {why}"
            notices.tally("abstention", what, count, abstention.CURES[why])
        texts = {
            "the texts in question": asked,
            "the calibration's texts": self.known.rows.select("author", "text"),
        }
        facts = {"model": self.model.description} | provenance(self._settings, texts)
        return Verification(
            evidence.select("id", "value"),
            calibration,
            None,
            evidence,
            scale.tippett(),
            provenance=facts,
            notices=notices,
        )

    def _doubts(self, calibration: Calibration, written: pl.Series, crowd: Crowd) -> Notices:
        notices, model, known = Notices(), self.model, self.known
        cure = abstention.CURES[abstention.UNLIKE]
        if crowd is self.crowd and not known.is_chosen:
            notices.add(
                "few-pairs",
                "The pairs are too few to show what is usual for their kind of text, so "
                f"{known.name} stood in.",
                cure,
            )
        elif crowd is not self.crowd and crowd.rows.height < AMPLE_CROWD:
            notices.add(
                "small-crowd",
                "Each pair is measured against the others' texts, and there are only "
                f"{crowd.rows.height}. If most are by one author, the values are too low.",
                cure,
                count=crowd.rows.height,
            )
        if calibration.n_authors < AMPLE_AUTHORS:
            notices.add(
                "few-authors",
                f"The calibration rests on only {calibration.n_authors} authors.",
                cure,
                count=calibration.n_authors,
            )
        if calibration.auc < POOR_AUC:
            notices.add(
                "poor-calibration",
                f"{model.name} hardly tells the authors of {known.name} apart, so the values say "
                f"little.",
                cure,
            )
        if trained_on := model.overlap([], written.unique().to_list()).texts:
            notices.add(
                "trained-on",
                f"{model.name} was trained on {len(trained_on):,} of the pairs' texts, and the "
                "calibration is for authors new to it.",
                count=len(trained_on),
            )
        return notices


def verify(
    model: StyleModel,
    pairs: dict[Id, tuple[str, str]],
    known: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    notices: Notices,
    progress: Progress,
) -> Verification:
    strings = pl.DataFrame({"text": [text for pair in pairs.values() for text in pair]})
    written, place = strings.select(PLAIN_TEXT), pl.int_range(pl.len())
    sides = written.with_columns(
        case=place // 2, is_unknown=place % 2 == 1, writer=pl.lit(None, pl.String)
    )
    texts = set_aside(sides, settings, notices)
    if (texts == "").all():
        raise BlackgramError("Every text of the pairs is blank.\nGive each pair two texts.")
    scales = Scales(model, known, texts, settings, progress)
    crowd = scales.crowd
    if not scales.known.is_chosen:
        distinct = texts.unique().sort()
        faults = crowd.words.faults_of(distinct).fill_null("")
        distinct = distinct.filter(~faults.is_in([abstention.BLANK, abstention.SHORT]))
        if len(distinct) >= SMALLEST_CROWD:
            drawn = distinct[np.random.default_rng(0).permutation(len(distinct))[:LARGEST_CROWD]]
            top = top_rung(drawn.str.len_chars(), SMALLEST_CROWD, AMPLE_CROWD)
            crowd = scales.crowd_of(drawn.to_frame("text"), top)
    weighed = scales.weighed(crowd, texts.gather_every(2), texts.gather_every(2, 1))
    weighed = weighed.with_columns(id=pl.Series(list(map(str, pairs))))
    return scales.verification(weighed, crowd, notices, sides.select("case", "text"))


def averaged() -> list[pl.Expr]:
    """One answer from several, which are not independent witnesses. Faulty ones do not count."""
    is_judged = pl.col("why_not").is_null()
    return [
        pl.col("rung").filter(is_judged).max(),
        pl.col("log_ratio", "impostors", "is_unlike").filter(is_judged).mean(),
        pl.when(~is_judged.any()).then(pl.first("why_not")).alias("why_not"),
    ]
