"""The pictures of `zeta`."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..answers.explore.zeta import MARKER_WORDS, NEITHER, Contrast
from .pages.legible import label, labels
from .pages.plotting import (
    BLUE,
    RED,
    WIDTH,
    Entry,
    Picture,
    Style,
    legend_below,
    new_axes,
    text_labels,
)
from .pages.point_names import name_points

MOST_DRAWN = 50  # words of each kind
MOST_NAMED = 300  # segments
STYLES: dict[str, Style] = {
    "primary": {"marker": "o", "color": BLUE, "linestyle": ""},
    "secondary": {"marker": "s", "color": RED, "markerfacecolor": "none", "linestyle": ""},
    NEITHER: {"marker": "^", "color": "black", "linestyle": ""},
}


def pictures(found: Contrast) -> list[Picture]:
    return [
        Picture("zeta", found.rows, partial(_words, found)),
        Picture(
            "segments",
            found.segments,
            partial(_segments, found),
            {"n_words": MARKER_WORDS, "most_named": MOST_NAMED},
        ),
    ]


def _entries(found: Contrast) -> list[Entry]:
    return [(shown, STYLES[name]) for name, shown in found.names.items()]


def _words(found: Contrast) -> Figure:
    shown = found.rows.filter(pl.col("rank") <= MOST_DRAWN)
    n_rows = max(shown["rank"].to_list(), default=1)
    figure = Figure((WIDTH, 0.16 * n_rows + 1.05))
    for axes, kind in zip(figure.subplots(1, 2), ("preferred", "avoided"), strict=True):
        words = shown.filter(kind=kind)
        ranks = words["rank"].to_numpy()
        axes.hlines(ranks, words["primary_share"], words["secondary_share"], "#b8bcc4")
        for name in found.authors:
            axes.plot(words[f"{name}_share"], ranks, markersize=4.5, **STYLES[name])
        axes.set_yticks(ranks, map(labels(words["word"], 18).get, words["word"]))
        axes.set(xlim=(-0.04, 1.04), ylim=(n_rows + 0.6, 0.4), xlabel="Segments with the word")
        axes.set_title(f"{kind.capitalize()} by\n{label(found.names['primary'], 28)}", fontsize=9)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend_below(axes, _entries(found))
    return figure


def _segments(found: Contrast) -> Axes:
    axes = new_axes(WIDTH, 5)
    points = found.segments.select("set", x="preferred_share", y="avoided_share")
    for name, style in STYLES.items():
        own = points.filter(set=name)
        axes.plot(own["x"], own["y"], markersize=4 if points.height < 300 else 2.5, **style)
    primary = label(found.names["primary"])
    axes.set(xlabel=f"Words preferred by {primary}", ylabel=f"Words avoided by {primary}")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    n_others = points.filter(set=NEITHER).height
    is_named = (points["set"] == NEITHER) & (n_others <= MOST_NAMED)
    points = points.with_columns(
        name=pl.when(is_named).then(pl.Series(text_labels(found.segments)))
    )
    entries = _entries(found) + [("neither set", STYLES[NEITHER])] * bool(n_others)
    key = [(name, STYLES[NEITHER]) for name in points["name"].drop_nulls()]
    name_points(axes, points, entries, key)
    return axes
