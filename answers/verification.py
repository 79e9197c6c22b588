"""Whether one author wrote both texts of a pair, and how strong the evidence is.

A logistic regression on pairs of known authors turns two texts' likeness into a likelihood ratio.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from ..errors import BlackgramError
from ..etl.store.warehouse import Warehouse
from ..progress import Progress
from ..settings.answers import VerifySettings
from ..training.data.texts import StyleModel
from ..training.models.baselines import Untrained
from . import abstention
from .calibration import ADDRESSES, CalibrationTexts, default_texts
from .crowd import Crowd, Placed, paired_dots
from .documents import PLAIN_TEXT, in_one_typography
from .impostors import impostor_scores
from .pairs import ABSTENTION, Id, VerificationScores
from .provenance import provenance
from .shared_passages import set_aside
from .strength import cllr, in_words

SMALLEST_CROWD = 6
AMPLE_CROWD = 40
LARGEST_CROWD = 1000
PAIRS_AT_ONCE = 500
AMPLE_AUTHORS = 10
POOR_AUC = 0.6
TIPPETT_POINTS = 200


@dataclass(frozen=True)
class Calibration:
    source: str
    n_authors: int
    n_texts: int
    auc: float  # these two are of the pairs of those texts that it was fitted on
    cllr: float = 1.0
    largest_ratio: float = 1.0  # that so many texts can bear


@dataclass(frozen=True)
class Verification:
    rows: pl.DataFrame  # id, value
    calibration: Calibration
    scores: VerificationScores | None
    warnings: list[str]
    # id, value, likelihood_ratio, support (in words), impostors, and why_not if it abstains
    evidence: pl.DataFrame = field(default_factory=pl.DataFrame)
    tippett: pl.DataFrame = field(
        default_factory=pl.DataFrame
    )  # same, likelihood_ratio, share_above
    reasons: pl.DataFrame = field(default_factory=pl.DataFrame)  # these two are for one suspect
    unmasking: pl.DataFrame = field(default_factory=pl.DataFrame)
    provenance: dict[str, str] = field(default_factory=dict)


class Scales:
    """Calibrated on texts whose authors are known."""

    def __init__(
        self,
        model: StyleModel,
        known: CalibrationTexts,
        settings: VerifySettings,
        progress: Progress,
    ) -> None:
        progress("Calibrating", 0)
        self.model, self._settings = model, settings
        self.known = known = replace(known, rows=in_one_typography(known.rows, settings))
        by_default = isinstance(model, Untrained) and model.joins_ngrams
        self._with_ngrams = by_default if settings["ngrams"] is None else settings["ngrams"]
        self.crowd = self.crowd_of(known.rows["text"])
        members = self.crowd.members()
        authors, groups = (
            known.rows["author"].rank("dense").to_numpy(),
            known.rows["group"].to_numpy(),
        )
        first, second = np.nonzero(np.triu(groups[:, None] != groups))
        same = authors[first] == authors[second]
        likeness = np.transpose(
            [one.likeness(first, second, one.cosines[first, second]) for one in members]
        )
        # Both kinds weigh the same, and as much as the texts do: pairs of them are no new evidence.
        weights = len(groups) / 2 / np.bincount(same)[same.astype(int)]
        self._blend = LogisticRegression().fit(likeness, same, weights)
        sizes = _pair_sizes(known.rows["text"], first, second)
        self._sizes = np.percentile(sizes, [1, 50, 99])
        self._regression = LogisticRegression().fit(self._terms(likeness, sizes), same, weights)
        # So many pairs could be made with no text in two, and none of them shows a rarer event.
        largest = len(np.unique(groups)) / 2
        found = self._regression.decision_function(self._terms(likeness, sizes))
        bounded = found.clip(-np.log(largest), np.log(largest))
        figures = float(roc_auc_score(same, found)), cllr(bounded, same), largest
        self.calibration = Calibration(known.name, int(authors.max()), len(groups), *figures)
        self._genre = abstention.Genre(known.rows["text"], first[same], second[same])
        self.tippett = _tippett(bounded, same)

    def _terms(self, likeness: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Likeness says more of long texts, but only within the lengths that were seen."""
        least, usual, most = self._sizes
        blend, size = self._blend.decision_function(likeness), sizes.clip(least, most) - usual
        return np.c_[blend, blend * size, size]

    def crowd_of(self, strings: pl.Series) -> Crowd:
        return Crowd(self.model, strings, self._settings["lang"], self._with_ngrams)

    def weighed(
        self, crowd: Crowd, texts: pl.Series, first: np.ndarray, second: np.ndarray
    ) -> pl.DataFrame:
        """For each pair of those texts: log_ratio, impostors, is_unlike, and a text's fault."""
        placed: list[Placed] = crowd.place(texts)
        likeness = np.transpose(
            [one.likeness(first, second, one.pair_cosines(first, second)) for one in placed]
        )
        terms = self._terms(likeness, _pair_sizes(texts, first, second))
        faults = crowd.words.faults_of(texts)
        # Two texts with vectors of zeros would lie together, and pass for one author's.
        is_unread = pl.Series(paired_dots(placed[0].units, placed[0].units) == 0) & faults.is_null()
        faults = faults.set(is_unread, abstention.FOREIGN)
        is_unlike = np.zeros(len(first), bool)
        if crowd is self.crowd:
            is_unlike[:] = self._genre.are_unlike(texts, first, second)
            # They span two centuries, so any two texts of one period stand out among them.
            is_unlike |= self.known.name == ADDRESSES
        return pl.DataFrame(
            {
                "log_ratio": self._regression.decision_function(terms),
                "impostors": impostor_scores(crowd, placed[0], first, second),
                "is_unlike": is_unlike,
                "why_not": faults.gather(first).fill_null(faults.gather(second)),
            }
        )

    def verification(
        self, weighed: pl.DataFrame, warnings: list[str], asked: pl.DataFrame
    ) -> Verification:
        """`weighed` has an id for each answer."""
        bound, why_not = np.log(self.calibration.largest_ratio), pl.col("why_not")
        # A strange genre only makes texts more alike, so it cannot explain a difference.
        unlike = pl.when(pl.col("is_unlike") & (pl.col("log_ratio") > 0)).then(
            pl.lit(abstention.UNLIKE)
        )
        rows = weighed.with_columns(why_not.fill_null(unlike)).with_columns(
            likelihood_ratio=pl.when(why_not.is_null())
            .then(pl.col("log_ratio").clip(-bound, bound).exp())
            .otherwise(1),
            impostors=pl.when(why_not.is_null() | (why_not == abstention.UNLIKE)).then(
                pl.col("impostors").fill_nan(None)
            ),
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
            warnings.append(
                f"Pairs that get {ABSTENTION}, since {why}: {count:,}.\n{abstention.CURES[why]}"
            )
        texts = {
            "the texts in question": asked,
            "the calibration's texts": self.known.rows.select("author", "text"),
        }
        facts = {"model": self.model.description} | provenance(self._settings, texts)
        return Verification(
            evidence.select("id", "value"),
            self.calibration,
            None,
            warnings,
            evidence,
            self.tippett,
            provenance=facts,
        )

    def warnings(self, written: pl.Series, crowd: Crowd) -> list[str]:
        warnings, model, known = [], self.model, self.known
        cure = abstention.CURES[abstention.UNLIKE]
        if crowd is self.crowd and not known.is_chosen:
            warnings.append(
                "The pairs are too few to show what is usual for their kind of text, so "
                f"{known.name} stood in.\n{cure}"
            )
        elif crowd is not self.crowd and len(crowd.strings) < AMPLE_CROWD:
            warnings.append(
                "Each pair is measured against the others' texts, and there are only "
                f"{len(crowd.strings)}. If most are by one author, the values are too low.\n{cure}"
            )
        if self.calibration.n_authors < AMPLE_AUTHORS:
            warnings.append(
                f"The calibration rests on only {self.calibration.n_authors} authors.\n{cure}"
            )
        if self.calibration.auc < POOR_AUC:
            warnings.append(
                f"{model.name} hardly tells the authors of {known.name} apart, so the values say "
                f"little.\n{cure}"
            )
        if trained_on := model.overlap([], written.unique().to_list()).texts:
            warnings.append(
                f"{model.name} was trained on {len(trained_on):,} of the pairs' texts, and the "
                "calibration is for authors new to it."
            )
        return warnings


def verify(
    model: StyleModel,
    pairs: dict[Id, tuple[str, str]],
    known: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    progress: Progress,
) -> Verification:
    """Given a warehouse in place of texts to calibrate on, it finds the best at hand."""
    strings = pl.DataFrame({"text": [text for pair in pairs.values() for text in pair]})
    written, place = strings.select(PLAIN_TEXT), pl.int_range(pl.len())
    sides = written.with_columns(
        case=place // 2, is_unknown=place % 2 == 1, writer=pl.lit(None, pl.String)
    )
    texts, warnings = set_aside(sides, settings)
    if not (lengths := texts.filter(texts != "").str.len_chars().to_numpy()).size:
        raise BlackgramError("Every text of the pairs is blank.\nGive each pair two texts.")
    if isinstance(known, Warehouse):
        known = default_texts(model, known, lengths.astype(np.int64))
    scales = Scales(model, known, settings, progress)
    crowd, distinct = scales.crowd, texts.filter(texts != "").unique().sort()
    if not known.is_chosen and len(distinct) >= SMALLEST_CROWD:
        crowd = scales.crowd_of(
            distinct.gather(np.random.default_rng(0).permutation(len(distinct))[:LARGEST_CROWD])
        )
    parts = []
    for start in range(0, len(texts), 2 * PAIRS_AT_ONCE):
        progress("Verifying", start // 2, len(pairs))
        some = texts.slice(start, 2 * PAIRS_AT_ONCE)
        first = np.arange(0, len(some), 2)
        parts.append(scales.weighed(crowd, some, first, first + 1))
    weighed = pl.concat(parts).with_columns(id=pl.Series(list(map(str, pairs))))
    return scales.verification(
        weighed, warnings + scales.warnings(written["text"], crowd), sides.select("case", "text")
    )


def _pair_sizes(texts: pl.Series, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The logarithm of the lengths' harmonic mean, in which the shorter text counts most."""
    shortness = 1 / texts.str.len_chars().to_numpy().clip(min=1)
    return np.log(2 / (shortness[first] + shortness[second]))


def _tippett(log_ratios: np.ndarray, same: np.ndarray) -> pl.DataFrame:
    """For each kind of pair, the share whose ratio is at least so much."""
    steps = np.linspace(log_ratios.min(), log_ratios.max(), TIPPETT_POINTS)
    return pl.concat(
        pl.DataFrame(
            {
                "same": kind,
                "likelihood_ratio": np.exp(steps),
                "share_above": 1
                - np.searchsorted(np.sort(log_ratios[same == kind]), steps) / (same == kind).sum(),
            }
        )
        for kind in (True, False)
    )
