"""How a set of texts falls into groups by Delta, whoever is said to have written them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from sklearn.decomposition import PCA

from ...errors import BlackgramError
from ...etl.text.word_counts import N_WORDS
from ...notices import Noticed, Notices
from ...progress import Progress
from ...settings.exploration import ExploreSettings
from ...wording import some
from ..delta import Delta
from ..documents import in_one_typography
from ..provenance import provenance
from . import trees

FEWEST_TEXTS, MOST_TEXTS = 3, 300
SHORT_WORDS = 1000
CONSENSUS_TREES = 10


@dataclass(frozen=True)
class Exploration(Noticed):
    neighbours: pl.DataFrame  # doc_id, author, n_words, nearest_id, nearest_author, distance
    distances: pl.DataFrame  # doc_id, author, other_id, other_author, distance
    dendrogram: pl.DataFrame  # node, parent, n_texts, position, height, doc_id, author
    consensus: pl.DataFrame  # the same, with support for height
    pca: pl.DataFrame  # doc_id, author, pc1, pc2
    loadings: pl.DataFrame  # word, pc1, pc2
    variance: pl.DataFrame  # component, share
    consensus_mfw: list[int]  # the number of words behind each of its trees
    distance: str
    provenance: dict[str, str]

    @property
    def agreement(self) -> tuple[int, int]:
        """How many texts are nearest to one by their author, and how many could be."""
        could = self.neighbours.drop_nulls("author").filter(pl.col("author").is_duplicated())
        return could.filter(pl.col("author") == pl.col("nearest_author")).height, could.height


def explore(
    batches: Iterable[pl.DataFrame], settings: ExploreSettings, notices: Notices, progress: Progress
) -> Exploration:
    progress("Reading", 0)
    given = _read(batches)
    progress("Counting words", 0)
    texts = _comparable(in_one_typography(given, settings), notices)
    widest = Delta.fitted(texts["text"], settings | {"mfw": 2 * settings["mfw"]})
    delta, names = widest.of_first(settings["mfw"]), texts.select("doc_id", "author")
    if not delta.scores.any():
        raise BlackgramError(
            "The texts all use these words equally often.\nGive texts that differ, or raise --mfw."
        )
    if len(delta.words) < settings["mfw"]:
        notices.add(
            "few-words",
            f"Only {len(delta.words):,} words can be compared, fewer than --mfw.",
            count=len(delta.words),
        )
    progress("Clustering", 0)
    steps = np.arange(1, CONSENSUS_TREES + 1) * len(widest.words) // CONSENSUS_TREES
    counts = np.unique(steps.clip(min=2)).tolist()
    dendrogram = trees.dendrogram(delta.among)
    consensus = trees.consensus(
        [widest.of_first(count).among for count in counts],
        dendrogram["position"].drop_nulls().to_numpy(),
    )
    leaves = names.with_columns(node=pl.int_range(pl.len()))
    pca = PCA(2, svd_solver="full").fit(delta.scores)
    # Scaled so, a loading is the word's correlation with the component.
    loadings = pca.components_.T * np.sqrt(pca.explained_variance_)
    distances, components = _pairs(names, delta.among), ["pc1", "pc2"]
    return Exploration(
        neighbours=_nearest(texts, distances),
        distances=distances,
        dendrogram=dendrogram.join(leaves, on="node", how="left", maintain_order="left"),
        consensus=consensus.join(leaves, on="node", how="left", maintain_order="left"),
        pca=names.hstack(pl.from_numpy(pca.transform(delta.scores), components, orient="row")),
        loadings=pl.DataFrame({"word": delta.words}).hstack(
            pl.from_numpy(loadings, components, orient="row")
        ),
        variance=pl.DataFrame({"component": components, "share": pca.explained_variance_ratio_}),
        consensus_mfw=counts,
        distance=settings["distance"],
        provenance=provenance(settings, {"the texts": given}),
        notices=notices,
    )


def _read(given: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Sorted, so that the order of rows is no matter."""
    batches = []
    for batch in given:
        batches.append(batch)
        if sum(map(len, batches)) > MOST_TEXTS:
            raise BlackgramError(
                f"There are over {MOST_TEXTS} texts, and a tree of more cannot be read.\n"
                "Choose some with --where, or join each author's short texts into long ones."
            )
    return pl.concat(batches).sort("author", "doc_id", "text", nulls_last=True)


def _comparable(documents: pl.DataFrame, notices: Notices) -> pl.DataFrame:
    """Those that have words, each with an id of its own."""
    texts = documents.with_columns(n_words=N_WORDS).filter(pl.col("n_words") > 0)
    if texts.height < FEWEST_TEXTS:
        raise BlackgramError(
            f"It takes {FEWEST_TEXTS} texts with words to find groups, and the sources have "
            f"{texts.height}.\nGive more texts."
        )
    notices.tally("no-words", "Texts left out for having no words", len(documents) - len(texts))
    why = f"Texts of under {SHORT_WORDS:,} words, whose places owe much to chance"
    notices.tally("short-texts", why, texts.filter(pl.col("n_words") < SHORT_WORDS).height)
    if copies := texts.filter(pl.col("text").is_duplicated())["doc_id"].to_list():
        notices.add(
            "copies",
            f"These texts are copies of each other: {some(copies, 10)}.",
            count=len(copies),
        )
    doc_id = pl.col("doc_id")
    numbered = pl.format("{} ({})", doc_id, pl.int_range(1, pl.len() + 1).over(doc_id))
    while texts["doc_id"].is_duplicated().any():
        texts = texts.with_columns(
            doc_id=pl.when(doc_id.is_duplicated()).then(numbered).otherwise(doc_id)
        )
    return texts


def _pairs(names: pl.DataFrame, among: np.ndarray) -> pl.DataFrame:
    others = names.select(other_id="doc_id", other_author="author")
    pairs = names.join(others, how="cross", maintain_order="left_right")
    return pairs.with_columns(distance=among.ravel())


def _nearest(texts: pl.DataFrame, distances: pl.DataFrame) -> pl.DataFrame:
    nearest = (
        distances.filter(pl.col("doc_id") != pl.col("other_id"))
        .sort("distance", "other_id")
        .unique("doc_id", keep="first")
        .select("doc_id", nearest_id="other_id", nearest_author="other_author", distance="distance")
    )
    sizes = texts.select("doc_id", "author", "n_words")
    return sizes.join(nearest, on="doc_id", maintain_order="left")
