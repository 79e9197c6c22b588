"""The page's plots of a filter run, and how any figure gets into a page."""

import base64
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from ..legible import label

RED, GREEN, BLUE, GREY = "#b3261e", "#1b7340", "#2f5fa8", "#6b7280"
MOST_NAMED_AUTHORS = 16
_STYLE = {
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "svg.fonttype": "none",  # the browser has fonts for more scripts than matplotlib does
    "svg.hashsalt": "blackgram",
    "text.parse_math": False,  # a name may hold dollar signs
}


@contextmanager
def page_style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_axes(width: float = 4.2, height: float = 2.7) -> Axes:
    return Figure(figsize=(width, height), layout="constrained").subplots()


def as_image(axes: Axes) -> str:
    """Its figure as a data URL. In an <img>, no text of a plot can act on the page."""
    svg = io.BytesIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def legend_below(axes: Axes, n_columns: int) -> None:
    """Where it covers no point. The figure grows to hold it."""
    figure, lines = axes.get_figure(root=True), list(axes.lines)
    assert figure is not None
    # Given outright, since matplotlib passes over a label that starts with an underscore.
    names = [str(line.get_label()) for line in lines]
    figure.legend(
        lines, names, loc="outside lower center", ncols=n_columns, fontsize=8, handletextpad=0,
        columnspacing=0.5, frameon=True,
    )  # fmt: skip
    figure.set_figheight(figure.get_figheight() + 0.17 * math.ceil(len(names) / n_columns))


def _in_percent(axis: Axis) -> None:
    """At round shares, with no more decimals than they need."""
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def removal_per_author(authors: pl.DataFrame, ratio: float | None) -> str:
    """In sentences, against the `ratio`; or in tokens, without one."""
    axes, shares = new_axes(), authors["token_ratio" if ratio is None else "removed_ratio"]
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
    return as_image(axes)


def removal_against_ratio(curve: pl.DataFrame, ratio: float, achieved: float) -> str:
    axes = new_axes()
    lines = {
        "tokens": ("tokens", BLUE),
        "sentences": ("sentences", RED),
        "emptied": ("documents emptied", GREY),
    }
    for column, (name, colour) in lines.items():
        axes.plot(curve["step"] / 100, curve[column], color=colour, label=name)
    axes.plot(ratio, achieved, "o", color="black", label="this run", clip_on=False)
    axes.set(xlabel="ratio", ylabel="removed", xlim=(0, 1), ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    return as_image(axes)


def bucket_balance(buckets: pl.DataFrame) -> str:
    axes, variation = new_axes(), buckets["variation"][0]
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
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(ncols=2, loc="upper center", borderaxespad=0)
    return as_image(axes)


def leak_against_text(versions: pl.DataFrame, own: str) -> str:
    axes = new_axes()
    for index, (version, leak, kept) in enumerate(versions.iter_rows()):
        marker, colour = ("o", RED) if version == own else ("sD^vPX"[index % 6], None)
        axes.plot(kept, leak, marker, color=colour, label=label(version, 24), clip_on=False)
    least = min(0.8, versions["kept"].sort()[0] - 0.05)
    axes.set(
        xlabel="text kept",
        ylabel="named by ten phrases",
        xlim=(max(0, least), None),
        ylim=(0, None),
    )
    _in_percent(axes.xaxis)
    _in_percent(axes.yaxis)
    legend_below(axes, 2)
    return as_image(axes)
