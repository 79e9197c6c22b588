"""The pictures of `zeta`."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..answers.explore.zeta import MARKER_WORDS, NEITHER, Contrast
from .pages.legible import labels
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
MOST_NAMED = 60  # texts
STYLES: dict[str, Style] = {
    "primary": {"marker": "o", "color": BLUE, "linestyle": ""},
    "secondary": {"marker": "s", "color": RED, "markerfacecolor": "none", "linestyle": ""},
    NEITHER: {"marker": "^", "color": "#b0b5bd", "linestyle": "", "zorder": 0.9},
}
TEXT: Style = {"marker": "D", "color": "black", "linestyle": ""}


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


def _primary(found: Contrast) -> str:
    return labels(found.names.values(), 28)[found.names["primary"]]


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
        axes.set_title(f"{kind.capitalize()} by\n{_primary(found)}", fontsize=9)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend_below(axes, _entries(found))
    return figure


def _segments(found: Contrast) -> Axes:
    axes = new_axes(WIDTH, 6)
    points = found.segments.select("set", x="preferred_share", y="avoided_share")
    for name, style in STYLES.items():
        own = points.filter(set=name)
        axes.plot(own["x"], own["y"], markersize=4 if points.height < 300 else 2.5, **style)
    primary = _primary(found)
    axes.set(xlabel=f"Words preferred by {primary}", ylabel=f"Words avoided by {primary}")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    # A long text has many segments, and a name at each would bury them.
    others = found.segments.filter(set=NEITHER).group_by("doc_id", "author", maintain_order=True)
    texts = others.agg(x=pl.mean("preferred_share"), y=pl.mean("avoided_share"))
    axes.plot(texts["x"], texts["y"], markersize=4, **TEXT)
    names = text_labels(texts) if texts.height <= MOST_NAMED else []
    named = texts.head(len(names)).with_columns(name=pl.Series(names, dtype=pl.String))
    entries = _entries(found)
    if texts.height:
        entries += [("segment of another text", STYLES[NEITHER]), ("mean of such a text", TEXT)]
    # Names keep clear of the two sets, but may cover the pale marks.
    points = pl.concat([points.filter(pl.col("set") != NEITHER), named], how="diagonal")
    name_points(axes, points, entries, [(name, TEXT) for name in names])
    return axes
