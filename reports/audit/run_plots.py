"""The plots of a filter run."""

from itertools import cycle

import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..pages.legible import labels
from ..pages.plotting import (
    BLUE,
    COLOURS,
    GREEN,
    NARROW,
    RED,
    SHAPES,
    SMALL,
    Style,
    legend_below,
    line_style,
    new_axes,
)

SIZE = (NARROW, 2.3)  # inches
MOST_NAMED_AUTHORS = 16


def _in_percent(axis: Axis) -> None:
    """At round shares, with no more decimals than they need."""
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def removal_per_author(authors: pl.DataFrame, ratio: float | None) -> Axes:
    """In sentences, against the `ratio`; or in tokens, without one."""
    shares = authors["token_ratio" if ratio is None else "removed_ratio"]
    title = "tokens removed or masked" if ratio is None else "sentences removed"
    mark: Style = {"color": "black", "linestyle": "--", "linewidth": 1}
    if is_named := authors.height <= MOST_NAMED_AUTHORS:
        axes = new_axes(NARROW, max(1.5, 0.6 + 0.15 * authors.height))
        axes.barh(range(authors.height), shares, color=RED, alpha=0.8)
        names = authors["author"].replace_strict(labels(authors["author"], 18))
        axes.set_yticks(range(authors.height), names, fontsize=SMALL)
        axes.set(xlim=(0, None), ylim=(authors.height - 0.4, -0.6))
    else:
        axes = new_axes(*SIZE)
        axes.stairs(shares, fill=True, color=RED, alpha=0.8)
        axes.set(xlabel="authors, the hardest hit first", xlim=(0, authors.height), ylim=(0, None))
    axis = axes.xaxis if is_named else axes.yaxis
    axis.set_label_text(title)
    _in_percent(axis)
    if ratio is not None:
        (axes.axvline if is_named else axes.axhline)(ratio, **mark)
        legend_below(axes, [("the ratio", mark)])
    return axes


def removal_against_ratio(curve: pl.DataFrame, ratio: float, achieved: float) -> Axes:
    axes, entries = new_axes(*SIZE), []
    for number, name in enumerate(("tokens", "sentences", "documents emptied")):
        style: Style = line_style(number) | {"marker": ""}
        entries.append((name, style))
        axes.plot(curve["step"] / 100, curve[name.split()[-1]], **style)
    entries.append(("this run", style := {"marker": "o", "color": "black", "linestyle": ""}))
    axes.plot(ratio, achieved, clip_on=False, **style)
    axes.set(xlabel="ratio", ylabel="removed", xlim=(0, 1), ylim=(0, 1.02))
    _in_percent(axes.yaxis)
    legend_below(axes, entries)
    return axes


def bucket_balance(buckets: pl.DataFrame) -> Axes:
    axes, variation = new_axes(*SIZE), buckets["variation"][0]
    axes.axhspan(-variation, variation, color=GREEN, alpha=0.12, linewidth=0)
    width = max(1, min(8, 120 / buckets.height))
    places, least, most = buckets.select("bucket", "least", "most")
    axes.vlines(places, least, most, BLUE, linewidth=width, capstyle="round")
    reach = max(variation, 0.01, *buckets["most"].drop_nulls(), *-buckets["least"].drop_nulls())
    axes.set(xlabel="bucket", ylabel="tokens against the mean")
    axes.set(xlim=(0.3, buckets.height + 0.7), ylim=(-1.3 * reach, 1.3 * reach))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _in_percent(axes.yaxis)
    return axes


def leak_against_text(versions: pl.DataFrame, own: str) -> Axes:
    axes, entries = new_axes(*SIZE), []
    others = cycle(zip(SHAPES[1:], (colour for colour in COLOURS if colour != RED), strict=False))
    for version, leak, kept in versions.iter_rows():
        marker, colour = ("o", RED) if version == own else next(others)
        axes.plot(kept, leak, marker, color=colour, clip_on=False)
        entries.append((version, {"marker": marker, "color": colour, "linestyle": ""}))
    least = min(0.8, versions["kept"].sort()[0] - 0.05)
    axes.set(xlabel="text kept", xlim=(max(0, least), None))
    axes.set(ylabel="named by ten phrases", ylim=(0, None))
    _in_percent(axes.xaxis)
    _in_percent(axes.yaxis)
    legend_below(axes, entries)
    return axes
