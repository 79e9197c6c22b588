"""Whether one author wrote both texts of a pair.

A cosine means little alone: it grows with length, and with whatever the texts' genre shares. So it
is measured from the centre of a crowd of like texts, and against each text's cosines with that
crowd. A logistic regression on pairs of known authors turns the result into a probability.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from ..errors import BlackgramError
from ..etl.store.warehouse import Warehouse
from ..progress import Progress
from ..settings.answers import VerifySettings
from ..training.data.texts import StyleModel, Texts, Vectors
from ..training.evaluation.metrics import unit_length
from ..wording import tallies
from .calibration import CalibrationTexts, default_texts
from .documents import PLAIN_TEXT, in_one_typography
from .pairs import ABSTENTION, Id, VerificationScores
from .shared_passages import set_aside
from .similarities import dot_products

SMALLEST_CROWD = 6
AMPLE_CROWD = 40
LARGEST_CROWD = 1000
PAIRS_AT_ONCE = 500
AMPLE_AUTHORS = 10
POOR_AUC = 0.6
NORMAL_IQR = 1.349
LEAST_SPREAD = 1e-3


@dataclass(frozen=True)
class Calibration:
    source: str
    n_authors: int
    n_texts: int
    auc: float  # on pairs of those texts


@dataclass(frozen=True)
class Verification:
    rows: pl.DataFrame  # id, value
    calibration: Calibration
    scores: VerificationScores | None
    warnings: list[str]


@dataclass(frozen=True)
class Placed:
    """Texts as a crowd sees them."""

    units: Vectors
    towards_centre: np.ndarray
    usual: np.ndarray  # the median cosine with the crowd's texts
    spread: np.ndarray


class Crowd:
    def __init__(self, model: StyleModel, strings: pl.Series, lang: str | None) -> None:
        texts = Texts(strings, lang)
        self._model, self._lang = model.fitted(texts), lang
        self._units = unit_length(self._model.embed(texts))
        self._centre = np.asarray(self._units.mean(0), np.float64).ravel()
        self.members = self._placed(self._units)

    def place(self, strings: pl.Series) -> Placed:
        return self._placed(unit_length(self._model.embed(Texts(strings, self._lang))))

    def _placed(self, units: Vectors) -> Placed:
        towards, of_crowd = units @ self._centre, self._units @ self._centre
        cosines = self._centred(dot_products(units, self._units), towards[:, None], of_crowd)
        low, median, high = np.percentile(cosines, [25, 50, 75], axis=1)
        return Placed(units, towards, median, ((high - low) / NORMAL_IQR).clip(min=LEAST_SPREAD))

    def likeness(
        self, texts: Placed, first: np.ndarray, second: np.ndarray, dots: np.ndarray
    ) -> np.ndarray:
        """How unusual each pair's cosine is for its two texts, with the long tail drawn in."""
        cosines = self._centred(dots, texts.towards_centre[first], texts.towards_centre[second])
        scores = [(cosines - texts.usual[one]) / texts.spread[one] for one in (first, second)]
        return np.arcsinh(np.mean(scores, 0))

    def _centred(self, dots: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Cosines as seen from the centre, worked out so that sparse vectors stay sparse."""
        square = self._centre @ self._centre
        lengths = (1 - 2 * left + square) * (1 - 2 * right + square)
        return (dots - left - right + square) / np.sqrt(lengths.clip(min=1e-12))


def verify(
    model: StyleModel,
    pairs: dict[Id, tuple[str, str]],
    known: CalibrationTexts | Warehouse,
    settings: VerifySettings,
    progress: Progress,
) -> tuple[dict[Id, float], Calibration, list[str]]:
    """Given a warehouse in place of texts to calibrate on, it finds the best at hand."""
    strings = pl.DataFrame({"text": [text for pair in pairs.values() for text in pair]})
    written, place = strings.select(PLAIN_TEXT), pl.int_range(pl.len())
    texts, warnings = set_aside(
        written.with_columns(
            case=place // 2, is_unknown=place % 2 == 1, writer=pl.lit(None, pl.String)
        ),
        settings,
    )
    if not (lengths := texts.filter(texts != "").str.len_chars().to_numpy()).size:
        raise BlackgramError("Every text of the pairs is blank.\nGive each pair two texts.")
    if isinstance(known, Warehouse):
        known = default_texts(model, known, lengths.astype(np.int64))
    known = replace(known, rows=in_one_typography(known.rows, settings))
    chances, calibration, notes = _same_author_chances(
        model, texts, known, settings["lang"], progress
    )
    warnings += notes
    if trained_on := model.overlap([], written["text"].unique().to_list()).texts:
        warnings.append(
            f"{model.name} was trained on {len(trained_on):,} of the pairs' texts, and the "
            "calibration is for authors new to it."
        )
    values = np.where(abs(chances - ABSTENTION) <= settings["abstain"], ABSTENTION, chances)
    return dict(zip(pairs, values.tolist(), strict=True)), calibration, warnings


def _same_author_chances(
    model: StyleModel,
    texts: pl.Series,
    known: CalibrationTexts,
    lang: str | None,
    progress: Progress,
) -> tuple[np.ndarray, Calibration, list[str]]:
    """From even odds. A pair abstains if one of its texts is blank or has a vector of zeros."""
    progress("Calibrating", 0)
    crowd = Crowd(model, known.rows["text"], lang)
    regression, calibration = _calibrated(crowd, known)
    distinct = texts.filter(texts != "").unique().sort()
    if not known.is_chosen and len(distinct) >= SMALLEST_CROWD:
        sample = np.random.default_rng(0).permutation(len(distinct))[:LARGEST_CROWD]
        crowd = Crowd(model, distinct.gather(sample), lang)
    chances, is_unread = [], []
    for start in range(0, len(texts), 2 * PAIRS_AT_ONCE):
        progress("Verifying", start // 2, len(texts) // 2)
        placed = crowd.place(texts.slice(start, 2 * PAIRS_AT_ONCE))
        first = np.arange(0, len(placed.usual), 2)
        dots = _paired_dots(placed.units[first], placed.units[first + 1])
        likeness = crowd.likeness(placed, first, first + 1, dots)
        chances.append(regression.predict_proba(likeness[:, None])[:, 1])
        # Two such texts would lie together, far from the crowd, and pass for one author's.
        is_unread.append(_paired_dots(placed.units, placed.units) == 0)
    is_blank = (texts == "").to_numpy().reshape(-1, 2).any(1)
    warnings = _warnings(model, distinct, known, calibration)
    warnings += tallies({f"Pairs that get {ABSTENTION} for a blank text": is_blank.sum()})
    abstains = is_blank | np.concatenate(is_unread).reshape(-1, 2).any(1)
    if n_unread := (abstains & ~is_blank).sum():
        warnings.append(
            f"Pairs that get {ABSTENTION} for a text in which {model.name} finds nothing that it "
            f"knows: {n_unread:,}.\nGive longer texts, and calibrate on texts in their language."
        )
    return np.where(abstains, ABSTENTION, np.concatenate(chances)), calibration, warnings


def _calibrated(crowd: Crowd, known: CalibrationTexts) -> tuple[LogisticRegression, Calibration]:
    authors, groups = known.rows["author"].rank("dense").to_numpy(), known.rows["group"].to_numpy()
    first, second = np.nonzero(np.triu(groups[:, None] != groups))
    same = authors[first] == authors[second]
    dots = dot_products(crowd.members.units, crowd.members.units)[first, second]
    likeness = crowd.likeness(crowd.members, first, second, dots)
    # Both kinds weigh the same, and as much as the texts do: pairs of them are no new evidence.
    weights = len(authors) / 2 / np.bincount(same)[same.astype(int)]
    regression = LogisticRegression().fit(likeness[:, None], same, weights)
    auc = float(roc_auc_score(same, likeness))
    return regression, Calibration(known.name, int(authors.max()), len(authors), auc)


def _paired_dots(left: Vectors, right: Vectors) -> np.ndarray:
    products = left.multiply(right) if sparse.issparse(left) else left * right
    return np.asarray(products.sum(1)).ravel()


def _warnings(
    model: StyleModel, distinct: pl.Series, known: CalibrationTexts, calibration: Calibration
) -> list[str]:
    warnings = []
    cure = "Give --calibrate-on texts of the pairs' kind, by a few dozen other authors."
    if not known.is_chosen and len(distinct) < SMALLEST_CROWD:
        warnings.append(
            f"The pairs are too few to show what is usual for their kind of text, so {known.name} "
            f"stood in. Two texts of another kind will seem to be by one author.\n{cure}"
        )
    elif not known.is_chosen and len(distinct) < AMPLE_CROWD:
        warnings.append(
            f"Each pair is measured against the others' texts, and there are only {len(distinct)}. "
            f"If most are by one author, the values are too low.\n{cure}"
        )
    if calibration.n_authors < AMPLE_AUTHORS:
        warnings.append(f"The calibration rests on only {calibration.n_authors} authors.\n{cure}")
    if calibration.auc < POOR_AUC:
        warnings.append(
            f"{model.name} hardly tells the authors of {known.name} apart, so the values say "
            f"little.\n{cure}"
        )
    return warnings
