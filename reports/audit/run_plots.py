"""The plots of a filter run."""

from itertools import cycle

import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..pages.legible import label
from ..pages.plotting import BLUE, COLOURS, GREEN, GREY, RED, SHAPES, legend_below, new_axes

SIZE = (4.2, 2.7)  # inches
MOST_NAMED_AUTHORS = 16


def _in_percent(axis: Axis) -> None:
    """At round shares, with no more decimals than they need."""
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def removal_per_author(authors: pl.DataFrame, ratio: float | None) -> Axes:
    """In sentences, against the `ratio`; or in tokens, without one."""
    axes, shares = new_axes(*SIZE), authors["token_ratio" if ratio is None else "removed_ratio"]
    if authors.height <= MOST_NAMED_AUTHORS:
        axes.bar(range(authors.height), shares, color=RED, alpha=0.8)
        names = [label(name) for name in authors["author"]]
        axes.set_xticks(range(authors.height), names, rotation=40, ha="right", fontsize=8)
    else:
        axes.stairs(shares, fill=True, color=RED, alpha=0.8)
        axes.set(xlabel="authors, the hardest hit first", xlim=(0, authors.height))
    if ratio is not None:
        axes.axhline(ratio, color="black", linestyle="--", linewidth=1, label="the ratio")
        axes.legend()
    axes.set(ylabel=f"{'tokens' if ratio is None else 'sentences'} removed", ylim=(0, None))
    _in_percent(axes.yaxis)
    return axes


def removal_against_ratio(curve: pl.DataFrame, ratio: float, achieved: float) -> Axes:
    axes = new_axes(*SIZE)
    ratios = curve["step"] / 100
    axes.plot(ratios, curve["tokens"], color=BLUE, label="tokens")
    axes.plot(ratios, curve["sentences"], color=RED, label="sentences")
    axes.plot(ratios, curve["emptied"], color=GREY, label="documents emptied")
    axes.plot(ratio, achieved, "o", color="black", label="this run", clip_on=False)
    axes.set(xlabel="ratio", ylabel="removed", xlim=(0, 1), ylim=(0, 1.02))
    _in_percent(axes.yaxis)
    axes.legend()
    return axes


def bucket_balance(buckets: pl.DataFrame) -> Axes:
    axes, variation = new_axes(*SIZE), buckets["variation"][0]
    axes.axhspan(-variation, variation, color=GREEN, alpha=0.12, linewidth=0, label="allowed")
    width = max(1, min(8, 120 / buckets.height))
    axes.vlines(
        buckets["bucket"], buckets["least"], buckets["most"], BLUE, linewidth=width,
        capstyle="round", label="smallest to largest share",
    )  # fmt: skip
    reach = max(variation, 0.01, *buckets["most"].drop_nulls(), *-buckets["least"].drop_nulls())
    axes.set(xlabel="bucket", ylabel="tokens against the mean")
    axes.set(xlim=(0.3, buckets.height + 0.7), ylim=(-1.3 * reach, 1.7 * reach))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _in_percent(axes.yaxis)
    axes.legend(ncols=2, loc="upper center", borderaxespad=0)
    return axes


def leak_against_text(versions: pl.DataFrame, own: str) -> Axes:
    axes, entries = new_axes(*SIZE), []
    others = cycle(zip(SHAPES[1:], (colour for colour in COLOURS if colour != RED), strict=False))
    for version, leak, kept in versions.iter_rows():
        marker, colour = ("o", RED) if version == own else next(others)
        axes.plot(kept, leak, marker, color=colour, clip_on=False)
        entries.append((label(version, 24), {"marker": marker, "color": colour, "linestyle": ""}))
    least = min(0.8, versions["kept"].sort()[0] - 0.05)
    axes.set(xlabel="text kept", xlim=(max(0, least), None))
    axes.set(ylabel="named by ten phrases", ylim=(0, None))
    _in_percent(axes.xaxis)
    _in_percent(axes.yaxis)
    legend_below(axes, entries, 2)
    return axes
