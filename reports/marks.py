"""How a picture tells texts and authors apart, in colour and in black and white."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from .audit.plots import GREY
from .figures import COLOURS
from .legible import as_prose, glyphs, label

WIDTH = 6.7  # inches: a printed page's text
SHAPES = "os^DvP*"  # their number shares no factor with that of the colours
MOST_MARKED = len(SHAPES) * len(COLOURS)
UNMARKED = {"marker": "o", "color": GREY, "markerfacecolor": "white", "linestyle": ""}
LONGEST_LABEL = 36
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))  # of a point, on which its name may stand
GAP = 4.5  # points

Marks = dict[str | None, dict[str, Any]]


def author_marks(authors: pl.Series) -> Marks:
    """Those with most texts get a colour and a shape of their own, and the rest a grey ring."""
    ranked = authors.drop_nulls().value_counts().sort("count", "author", descending=[True, False])
    return {
        author: {
            "marker": SHAPES[at % len(SHAPES)],
            "color": COLOURS[at % len(COLOURS)],
            "linestyle": "",
        }
        for at, author in enumerate(sorted(ranked["author"].head(MOST_MARKED)))
    }


def plot_by_author(axes: Axes, points: pl.DataFrame, marks: Marks, size: float) -> None:
    """`points` has author, x and y."""
    for (author,), own in points.group_by("author", maintain_order=True):
        style = marks.get(author, UNMARKED)
        axes.plot(own["x"], own["y"], markersize=size, markeredgewidth=0.6, clip_on=False, **style)


def legend_below(axes: Axes, entries: list[tuple[str, dict[str, Any]]]) -> None:
    """The figure grows to hold it."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    names = [label(name, LONGEST_LABEL) for name, _ in entries]
    n_columns = min(len(names), 100 // (max(map(len, names)) + 6))
    handles = [Line2D([], [], markersize=5, **style) for _, style in entries]
    figure.legend(
        handles, names, loc="outside lower center", ncols=n_columns, fontsize=8, handletextpad=0
    )
    figure.set_figheight(figure.get_figheight() + 0.17 * np.ceil(len(names) / n_columns))


def text_labels(texts: pl.DataFrame) -> list[str]:
    """Each id, with its author unless it names them already."""
    return [
        short_id(doc_id)
        if author is None or author.lower() in short_id(doc_id).lower()
        else as_prose(f"{label(author, 24)}: {short_id(doc_id, 24)}")
        for doc_id, author in texts.select("doc_id", "author").iter_rows()
    ]


def short_id(doc_id: str, width: int = LONGEST_LABEL) -> str:
    """Cut in the middle, since ids that begin alike differ at the end."""
    half, shown = width // 2, glyphs(doc_id)
    if len(shown) > width:
        shown = [*shown[:half], "…", *shown[1 - half :]]
    return label("".join(shown), width)


def name_points(axes: Axes, points: pl.DataFrame, size: float) -> None:
    """Writes `name` beside each x and y where it covers nothing. Call it last."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    spots, pixel = axes.transData.transform(points.select("x", "y").to_numpy()), figure.dpi / 72
    taken = [Bbox([spot, spot]).padded(3 * pixel) for spot in spots]
    named = points.with_row_index("at").drop_nulls("name")
    for at, name, x, y in named.select("at", "name", "x", "y").iter_rows():
        text = axes.annotate(name, (x, y), (0, 0), textcoords="offset points", fontsize=size)
        extent = np.array(text.get_window_extent().size)
        for dx, dy in SIDES:
            middle = spots[at] + np.array([dx, dy]) * (GAP * pixel + extent / 2)
            room = Bbox([middle - extent / 2, middle + extent / 2])
            if not room.count_overlaps(taken) and axes.bbox.count_contains(room.corners()) == 4:
                across, up = ("center", "left", "right")[dx], ("center", "bottom", "top")[dy]
                text.set(position=(dx * GAP, dy * GAP), ha=across, va=up)
                taken.append(room.padded(3 * pixel, pixel))
                break
        else:
            text.remove()
