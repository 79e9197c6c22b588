"""The pictures of `explore`."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ..answers.explore.exploration import Exploration
from .pages.legible import labels
from .pages.plotting import (
    BLUE,
    GREY,
    SMALL,
    UNMARKED,
    WIDTH,
    Marks,
    Picture,
    author_marks,
    figure_of,
    new_axes,
    plot_by_author,
    text_labels,
)
from .pages.point_names import name_points

DELTAS = {"burrows": "Burrows's Delta", "eder": "Eder's Delta", "cosine": "cosine Delta"}
ROWS_INCHES = 7  # if the rows can be so low, they fit on a page
LOWEST_ROW = 0.135  # inches
LOADINGS_SHOWN = 12  # at each end of a component
MOST_WITH_NUMBERS = 8
INK = "#333333"


def pictures(found: Exploration) -> list[Picture]:
    marks, facts = author_marks(found.pca["author"]), {"delta": DELTAS[found.distance]}
    return [
        Picture("dendrogram", found.dendrogram, partial(_dendrogram, found, marks), facts),
        Picture("consensus", found.consensus, partial(_consensus, found, marks)),
        Picture("pca", found.pca, partial(_components, found, marks)),
        Picture("loadings", found.loadings, partial(_loadings, found)),
        Picture("distances", found.distances, partial(_distances, found)),
        Picture("neighbours", found.neighbours),
    ]


def _rows(texts: pl.DataFrame, names: list[str]) -> tuple[Axes, float]:
    """Axes with a labelled row for each text, and the size of type that fits one."""
    row = np.clip(ROWS_INCHES / texts.height, LOWEST_ROW, 0.3)
    size = 9 if row > 0.16 else SMALL
    axes = new_axes(WIDTH, row * texts.height + 0.65)
    axes.set_yticks(texts["position"], names, fontsize=size)
    axes.set_ylim(texts.height - 0.5, -0.5)
    axes.tick_params("y", length=0, pad=6)
    axes.spines["left"].set_visible(False)
    return axes, size


def _tree(tree: pl.DataFrame, x: np.ndarray, marks: Marks) -> tuple[Axes, np.ndarray]:
    """Draws the nodes at `x`, and returns their y too."""
    leaves = tree.drop_nulls("position")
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
    return axes, y


def _dendrogram(found: Exploration, marks: Marks) -> Axes:
    axes, _ = _tree(found.dendrogram, found.dendrogram["height"].to_numpy(), marks)
    axes.set_xlabel(f"Ward's height (ward.D), from {DELTAS[found.distance]}")
    return axes


def _consensus(found: Exploration, marks: Marks) -> Axes:
    tree = found.consensus
    x = np.zeros(tree.height)
    for node, parent in tree.drop_nulls("parent").select("node", "parent").iter_rows():
        x[parent] = max(x[parent], x[node] + 1)
    axes, y = _tree(tree, x, marks)
    for node, support in tree.drop_nulls(["parent", "support"])["node", "support"].iter_rows():
        axes.annotate(
            f"{support * 100:.0f}",
            (x[node], y[node]),
            (2, 0.3),
            textcoords="offset points",
            va="bottom",
            fontsize=SMALL,
            color=BLUE,
        )
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    axes.set_xlabel("Numbers: support, in percent", color=BLUE)
    return axes


def _component_titles(found: Exploration) -> list[str]:
    shares = found.variance.iter_rows()
    return [f"{name.upper()} ({share:.1%} of the variance)" for name, share in shares]


def _components(found: Exploration, marks: Marks) -> Axes:
    is_crowded = found.pca.height > 30
    axes, (across, up) = new_axes(WIDTH, 6.4 if is_crowded else 4.4), _component_titles(found)
    names = pl.col("doc_id").replace_strict(labels(found.pca["doc_id"], 28))
    points = found.pca.select("author", x="pc1", y="pc2", name=names)
    for line in axes.axhline, axes.axvline:
        line(0, color=GREY, linewidth=0.4, alpha=0.5)
    plot_by_author(axes, points, marks, 4.5 if is_crowded else 6)
    axes.set(xlabel=across, ylabel=up)
    axes.margins(0.08)
    entries = [(str(author), style) for author, style in marks.items()]
    if marks and not set(points["author"]) <= marks.keys():
        entries.append(("other or unknown", UNMARKED))
    styles = [marks.get(author, UNMARKED) for author in points["author"]]
    name_points(axes, points, entries, list(zip(text_labels(found.pca), styles, strict=True)))
    return axes


def _loadings(found: Exploration) -> Figure:
    figure = Figure((WIDTH, 4.4))
    panels = zip(figure.subplots(1, 2), ("pc1", "pc2"), _component_titles(found), strict=True)
    for axes, component, title in panels:
        place = pl.int_range(pl.len())
        ends = found.loadings.sort(component, "word").filter(
            (place < LOADINGS_SHOWN) | (place >= pl.len() - LOADINGS_SHOWN)
        )
        axes.barh(range(ends.height), ends[component], color=GREY)
        axes.set_yticks(range(ends.height), map(labels(ends["word"], 18).get, ends["word"]))
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set(xlim=(-1, 1), xlabel="Loading")
        axes.set_title(title, fontsize=9)
        axes.margins(y=0.01)
    return figure


def _distances(found: Exploration) -> Figure:
    texts = found.dendrogram.drop_nulls("position").sort("position")
    n, order = texts.height, texts["node"].to_numpy()
    table = found.distances["distance"].to_numpy().reshape(n, n)[np.ix_(order, order)]
    names = [f"{name} [{at}]" for at, name in enumerate(text_labels(texts), 1)]
    axes, _ = _rows(texts, names)
    # The diagonal's zeros would take up most of the scale.
    shown = np.ma.masked_array(table, np.eye(n, dtype=bool))
    image = axes.imshow(shown, cmap="YlGnBu_r", aspect="auto", interpolation="none")
    step = 5 if n <= 40 else 10 * (1 + n // 70)
    numbers = range(1, n + 1) if n <= 12 else range(step, n + 1, step)
    axes.set_xticks([number - 1 for number in numbers], map(str, numbers))
    axes.set_xlabel("Text, by the number of its row")
    if n <= MOST_WITH_NUMBERS:
        for row, column in np.argwhere(~shown.mask):
            value = table[row, column]
            colour = "white" if value < shown.min() + 0.45 * shown.ptp() else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", size=SMALL, c=colour)
    figure = figure_of(axes)
    shrink = min(1, 3 / figure.get_figheight())
    figure.colorbar(
        image, label=DELTAS[found.distance], shrink=shrink, fraction=0.04, pad=0.02, anchor=(0, 1)
    )
    return figure
