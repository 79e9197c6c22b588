"""The pictures of `explore`."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..answers.explore.exploration import Exploration
from .audit.plots import GREY, label
from .figures import COLOURS, Picture
from .marks import (
    UNMARKED,
    WIDTH,
    Marks,
    author_marks,
    legend_below,
    name_points,
    plot_by_author,
    short_id,
    text_labels,
)

DELTAS = {"burrows": "Burrows's Delta", "eder": "Eder's Delta", "cosine": "cosine Delta"}
ROWS_INCHES = 8.8  # a hundred texts fit on a page
LOADINGS_SHOWN = 12  # at each end of a component
MOST_WITH_NUMBERS = 12
INK = "#333333"


def pictures(found: Exploration) -> list[Picture]:
    marks, counts = author_marks(found.pca["author"]), found.consensus_mfw
    measure = f"{DELTAS[found.distance]} over the {found.loadings.height:,} most frequent words"
    return [
        Picture(
            "dendrogram",
            "Dendrogram",
            f"Ward's clustering by {measure}. Texts that are alike join further to the left. "
            "A dendrogram joins every text to another, even one that is like none.",
            found.dendrogram,
            partial(_dendrogram, found, marks),
        ),
        Picture(
            "consensus",
            "Bootstrap consensus tree",
            f"The groups that are in over half of {len(counts)} dendrograms, made with "
            f"{counts[0]:,} to {counts[-1]:,} words. A number is the percentage that have the "
            "group to its left. The lengths of the branches mean nothing.",
            found.consensus,
            partial(_consensus, found, marks),
        ),
        Picture(
            "pca",
            "Principal components",
            f"The two directions in which the z-scores of {found.loadings.height:,} words vary "
            "most. A text is named where there is room.",
            found.pca,
            partial(_components, found, marks),
        ),
        Picture(
            "loadings",
            "Loadings",
            "The words that go most with each end of each component. A loading is the correlation "
            "of the word's frequency with the component.",
            found.loadings,
            partial(_loadings, found),
        ),
        Picture(
            "distances",
            "Distances",
            f"Each pair of texts by {measure}, in the dendrogram's order. Darker is nearer.",
            found.distances,
            partial(_distances, found),
        ),
        Picture("neighbours", "Nearest neighbours", f"By {measure}.", found.neighbours),
    ]


def _rows(texts: pl.DataFrame, labels: list[str]) -> tuple[Axes, float]:
    """Axes with a labelled row for each text, and the size of type that fits one."""
    row = np.clip(ROWS_INCHES / texts.height, 0.088, 0.3)
    size = min(9, row * 72 * 0.97)
    axes = Figure(figsize=(WIDTH, row * texts.height + 0.65), layout="constrained").subplots()
    axes.set_yticks(texts["position"], labels, fontsize=size)
    axes.set_ylim(texts.height - 0.5, -0.5)
    axes.tick_params("y", length=0, pad=6)
    axes.spines["left"].set_visible(False)
    return axes, size


def _leaves(tree: pl.DataFrame) -> pl.DataFrame:
    return tree.drop_nulls("position")


def _figure(axes: Axes) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def _tree(tree: pl.DataFrame, x: np.ndarray, marks: Marks) -> tuple[Axes, np.ndarray, float]:
    """Draws the nodes at `x`, and returns their y too."""
    leaves = _leaves(tree)
    axes, size = _rows(leaves, text_labels(leaves))
    y, lines = np.array(tree["position"].cast(pl.Float64)), []
    families = tree.drop_nulls("parent").group_by("parent").agg("node").sort("parent")
    for parent, children in families.iter_rows():
        top, bottom = y[children].min(), y[children].max()
        y[parent] = (top + bottom) / 2
        lines.append([(x[parent], top), (x[parent], bottom)])
        lines += [[(x[parent], y[child]), (x[child], y[child])] for child in children]
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.7, capstyle="projecting"))
    plot_by_author(axes, leaves.select("author", x=0, y="position"), marks, size * 0.65)
    axes.set_xlim(0, x.max() * 1.02)  # with the names on the left, where a phone shows them
    return axes, y, size


def _dendrogram(found: Exploration, marks: Marks) -> Figure:
    axes, *_ = _tree(found.dendrogram, found.dendrogram["height"].to_numpy(), marks)
    axes.set_xlabel(f"Ward's height, from {DELTAS[found.distance]}")
    return _figure(axes)


def _consensus(found: Exploration, marks: Marks) -> Figure:
    tree = found.consensus
    x = np.zeros(tree.height)
    for node, parent in tree.drop_nulls("parent").select("node", "parent").iter_rows():
        x[parent] = max(x[parent], x[node] + 1)
    axes, y, size = _tree(tree, x, marks)
    for node, support in tree.drop_nulls(["parent", "support"])["node", "support"].iter_rows():
        axes.annotate(
            f"{support * 100:.0f}",
            (x[node], y[node]),
            (2, 0.3),
            textcoords="offset points",
            va="bottom",
            fontsize=size * 0.95,
            color=COLOURS[0],
        )
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    axes.set_xlabel("Numbers: support, in percent", color=COLOURS[0])
    return _figure(axes)


def _component_titles(found: Exploration) -> list[str]:
    shares = found.variance.iter_rows()
    return [f"{name.upper()} ({share:.1%} of the variance)" for name, share in shares]


def _components(found: Exploration, marks: Marks) -> Figure:
    is_crowded = found.pca.height > 30
    figure = Figure(figsize=(WIDTH, 6.4 if is_crowded else 4.4), layout="constrained")
    axes, (across, up) = figure.subplots(), _component_titles(found)
    names = pl.Series([short_id(doc_id, 24) for doc_id in found.pca["doc_id"]])
    points = found.pca.select("author", x="pc1", y="pc2", name=names)
    for line in axes.axhline, axes.axvline:
        line(0, color=GREY, linewidth=0.4, alpha=0.5)
    plot_by_author(axes, points, marks, 4.5 if is_crowded else 6)
    axes.set(xlabel=across, ylabel=up)
    axes.margins(0.08)
    if marks:
        entries = [(str(author), style) for author, style in marks.items()]
        has_others = not set(points["author"]) <= marks.keys()
        legend_below(axes, entries + [("other or unknown", UNMARKED)] * has_others)
    name_points(axes, points, 6 if is_crowded else 8)
    return figure


def _loadings(found: Exploration) -> Figure:
    figure = Figure(figsize=(WIDTH, 4.4), layout="constrained")
    panels = zip(figure.subplots(1, 2), ("pc1", "pc2"), _component_titles(found), strict=True)
    for axes, component, title in panels:
        place = pl.int_range(pl.len())
        ends = found.loadings.sort(component, "word").filter(
            (place < LOADINGS_SHOWN) | (place >= pl.len() - LOADINGS_SHOWN)
        )
        axes.barh(range(ends.height), ends[component], color=GREY)
        axes.set_yticks(range(ends.height), map(label, ends["word"]))
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set(xlim=(-1, 1), xlabel="Loading")
        axes.set_title(title, fontsize=9)
        axes.margins(y=0.01)
    return figure


def _distances(found: Exploration) -> Figure:
    texts = _leaves(found.dendrogram).sort("position")
    n, order = texts.height, texts["node"].to_numpy()
    table = found.distances["distance"].to_numpy().reshape(n, n)[np.ix_(order, order)]
    labels = [f"{name} [{at}]" for at, name in enumerate(text_labels(texts), 1)]
    axes, size = _rows(texts, labels)
    # The diagonal's zeros would take up most of the scale.
    shown = np.ma.masked_array(table, np.eye(n, dtype=bool))
    image = axes.imshow(shown, cmap="YlGnBu_r", aspect="auto", interpolation="none")
    numbers = range(1, n + 1) if n <= 20 else [1, *range(10, n + 1, 10 * (1 + n // 150))]
    axes.set_xticks([number - 1 for number in numbers], map(str, numbers))
    axes.set_xlabel("Text, by the number of its row")
    if n <= MOST_WITH_NUMBERS:
        for row, column in np.argwhere(~shown.mask):
            value = table[row, column]
            colour = "white" if value < shown.min() + 0.45 * shown.ptp() else "black"
            axes.text(
                column, row, f"{value:.2f}", ha="center", va="center", size=size - 1, c=colour
            )
    figure = _figure(axes)
    shrink = min(1, 3 / figure.get_figheight())
    figure.colorbar(image, label=DELTAS[found.distance], shrink=shrink, fraction=0.04, pad=0.02)
    return figure
