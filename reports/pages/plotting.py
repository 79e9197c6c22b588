"""The style, palette and marks of every picture, and its way into a page or a file."""

import base64
import io
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from .legible import LONGEST_LABEL, as_prose, label, short_id

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31")
BLUE, RED, GREEN = COLOURS[:3]
GREY = "#6b7280"
WIDTH = 6.7  # inches: a printed page's text
SHAPES = "os^DvP*"  # their number shares no factor with that of the colours
MOST_MARKED = len(SHAPES) * len(COLOURS)
UNMARKED = {"marker": "o", "color": GREY, "markerfacecolor": "white", "linestyle": ""}
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))  # of a point, on which its name may stand
GAP = 4.5  # points
_STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the Type 3 fonts that are the default
    "svg.fonttype": "none",  # the browser has fonts for more scripts than matplotlib does
    "svg.hashsalt": "blackgram",
    "text.parse_math": False,  # a name may hold dollar signs
}

Drawing = Callable[..., Axes | Figure]
Style = dict[str, Any]  # of a point, as matplotlib takes it
Marks = dict[str | None, Style]


@dataclass(frozen=True)
class Picture:
    """With the table behind it. Its title and caption are in the page's template."""

    name: str  # of its files
    rows: pl.DataFrame
    draw: Drawing | None = None  # a plain table has none
    facts: Mapping[str, object] = field(default_factory=dict)  # for its caption

    @cached_property
    def svg(self) -> bytes:
        assert self.draw is not None
        return saved(self.draw, "svg")

    @property
    def image(self) -> str:
        return _as_url(self.svg)


def saved(draw: Drawing, format: str) -> bytes:
    undated = {"Date" if format == "svg" else "CreationDate": None}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure_of(draw()).savefig(file := io.BytesIO(), format=format, metadata=undated)
    return file.getvalue()


def image(draw: Drawing, *values: Any) -> str:
    return _as_url(saved(partial(draw, *values), "svg"))


def _as_url(svg: bytes) -> str:
    """In an <img>, no text of a plot can act on the page."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def new_axes(width: float, height: float) -> Axes:
    return Figure((width, height)).subplots()


def figure_of(drawn: Axes | Figure) -> Figure:
    figure = drawn.get_figure(root=True)
    assert figure is not None
    return figure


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


def legend_below(axes: Axes, entries: list[tuple[str, Style]], most_columns: int = 100) -> None:
    """Where it covers no point. The figure grows to hold it."""
    figure = figure_of(axes)
    names = [label(name, LONGEST_LABEL) for name, _ in entries]
    n_columns = min(len(names), most_columns, 100 // (max(map(len, names)) + 6))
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


def name_points(axes: Axes, points: pl.DataFrame, size: float) -> None:
    """Writes `name` beside each x and y where it covers nothing. Call it last."""
    figure = figure_of(axes)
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
