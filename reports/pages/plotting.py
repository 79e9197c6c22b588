"""The style, palette and marks of every picture, and its way into a page or a file."""

import io
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from .fonts import OWN_FONT, fallbacks
from .inline import inline
from .legible import LONGEST_LABEL, as_prose, label, labels

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31")
BLUE, RED, GREEN = COLOURS[:3]
GREY = "#6b7280"
WIDTH = 6.7  # inches: a printed page's text
NARROW = 3.4  # half of that, which also fits a phone
SHAPES = "os^DvP*"  # their number shares no factor with that of the colours
MOST_MARKED = len(SHAPES) * len(COLOURS)
UNMARKED = {"marker": "o", "color": GREY, "markerfacecolor": "white", "linestyle": ""}
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 3)))
SMALL = 8  # points: no type is smaller
_STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "font.family": "sans-serif",
    "font.sans-serif": [OWN_FONT, "Arial"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # journals refuse the Type 3 fonts that are the default
    "svg.fonttype": "none",  # the browser has fonts for more scripts than matplotlib does
    "svg.hashsalt": "blackgram",
    "text.parse_math": False,  # a name may hold dollar signs
}

Drawing = Callable[..., Axes | Figure]
Style = dict[str, Any]  # of a point or a line, as matplotlib takes it
Entry = tuple[str, Style]  # of a legend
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
    def image(self) -> Markup:
        return inline(self.svg)


def saved(draw: Drawing, format: str) -> bytes:
    undated = {"Date" if format == "svg" else "CreationDate": None}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = figure_of(draw())
        families, _ = fallbacks("".join(text.get_text() for text in figure.findobj(Text)))
        if families:  # drawn anew, since a drawing measures its labels
            matplotlib.rcParams["font.family"] = ["sans-serif", *families]
            figure = figure_of(draw())
        figure.savefig(file := io.BytesIO(), format=format, metadata=undated)
    return file.getvalue()


def image(draw: Drawing, *values: Any) -> Markup:
    return inline(saved(partial(draw, *values), "svg"))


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


def line_style(number: int) -> Style:
    """Its dashes and its marks tell it from the others in black and white, too."""
    return {
        "color": COLOURS[number % len(COLOURS)],
        "linestyle": DASHES[number % len(DASHES)],
        "marker": SHAPES[number % len(SHAPES)],
        "markersize": 3.5,
        "linewidth": 1.3,
    }


def plot_by_author(axes: Axes, points: pl.DataFrame, marks: Marks, size: float) -> None:
    """`points` has author, x and y."""
    for (author,), own in points.group_by("author", maintain_order=True):
        style = marks.get(author, UNMARKED)
        axes.plot(own["x"], own["y"], markersize=size, markeredgewidth=0.6, clip_on=False, **style)


def text_width(text: str) -> float:
    """In points, in small type."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=SMALL), False)[0]


def legend_below(axes: Axes, entries: list[Entry], width: int = LONGEST_LABEL) -> None:
    """Where it covers no point. The figure grows to hold it."""
    figure, short = figure_of(axes), labels((name for name, _ in entries), width)
    names = [short[name] for name, _ in entries]
    has_lines = any(style.get("linestyle") != "" for _, style in entries)
    handle = 3.2 if has_lines else 1  # in ems
    column = max(map(text_width, names)) + (handle + 1.6) * SMALL
    n_columns = int(np.clip(figure.get_figwidth() * 72 // column, 1, len(names)))
    legend = figure.legend(
        [Line2D([], [], **style) for _, style in entries], names,
        loc="outside lower center", ncols=n_columns, fontsize=SMALL,
        handlelength=handle, handletextpad=0.4, columnspacing=1.2, labelspacing=0.3,
    )  # fmt: skip
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)


def text_labels(texts: pl.DataFrame) -> list[str]:
    """Each id with its author, who is named only once."""
    rows = texts.select("doc_id", "author").rows()
    rests = [_without_author(doc_id, author) for doc_id, author in rows]
    alone, beside = labels(texts["doc_id"]), labels(rests, 24)
    authors = labels(texts["author"].drop_nulls(), 20)
    return [
        alone[doc_id]
        if author is None or not rest or (rest != doc_id and label(doc_id) == doc_id)
        else as_prose(f"{authors[author]}: {beside[rest]}")
        for (doc_id, author), rest in zip(rows, rests, strict=True)
    ]


def _without_author(doc_id: str, author: str | None) -> str:
    """An id may spell Jane Austen as jane_austen or JaneAusten, but Annual does not name Ann."""
    if not (words := re.findall(r"[^\s_.,-]+", author or "")):
        return doc_id
    name, edge = r"[\W_]*".join(map(re.escape, words)), r"(?!(?<=[^\W\d_])[a-z]|(?<=\d)\d)"
    return "…".join(filter(None, re.split(rf"[\W_]*{edge}(?i:{name}){edge}[\W_]*", doc_id)))
