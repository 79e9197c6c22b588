"""The pictures and tables of a verification."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from ..answers.verify.verification import Verification
from .pages.plotting import BLUE, GREY, NARROW, Picture, Style, legend_below, line_style, new_axes
from .verdicts import of_verification, quotable

MOST_LISTED = 200  # pairs
SHADES = (0.5, 1.25)  # the least log ratio for each
THIS_CASE: Style = {"color": "black", "linestyle": ":"}
SUSPECT: Style = {"color": BLUE, "linewidth": 2.2}
CONTROL: Style = {"color": GREY, "linewidth": 0.8, "linestyle": "--"}
HEADINGS = {
    "id": "id",
    "likelihood_ratio": "likelihood ratio",
    "low": "from",
    "high": "to",
    "support": "support",  # its words would push the ratio off a phone
    "value": "probability from even odds",
    "why_not": "why not",
}


def pictures(found: Verification) -> list[Picture]:
    shown = [Picture("evidence", quotable(found.evidence))]
    if found.tippett.height and quotable(found.evidence)["low"].count():
        shown.append(Picture("tippett", found.tippett, partial(_tippett, found)))
    if found.reasons.height:
        shown += [Picture("reasons", found.reasons), Picture("words", found.words)]
    if found.unmasking.height:
        shown.append(Picture("unmasking", found.unmasking, partial(_unmasking, found.unmasking)))
    return shown


def _tippett(found: Verification) -> Axes:
    axes, entries = new_axes(NARROW, 2.6), []
    for number, name in enumerate(("one author", "different authors")):
        rows = found.tippett.filter(same=number == 0)
        style: Style = line_style(number) | {"marker": ""}
        entries.append((name, style))
        axes.plot(rows["likelihood_ratio"], rows["share_above"], **style)
    if found.evidence.height == 1 and found.evidence["why_not"][0] is None:
        axes.axvline(found.evidence["likelihood_ratio"][0], **THIS_CASE)
        entries.append(("this case", THIS_CASE))
    axes.set(xscale="log", xlabel="likelihood ratio", ylabel="pairs with at least that ratio")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter("")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(axes, entries)
    return axes


def _unmasking(curves: pl.DataFrame) -> Axes:
    axes, entries = new_axes(NARROW, 2.6), {}
    for rows in curves.partition_by("against", "is_control", maintain_order=True):
        name, is_control = rows["against", "is_control"].row(0)
        name, style = ("other authors", CONTROL) if is_control else (name, SUSPECT)
        entries[name] = style
        axes.plot(rows["n_dropped"], rows["accuracy"], **style)
    axes.set(xlabel="words dropped", ylabel="accuracy", ylim=(0, 1.03))
    legend_below(axes, list(entries.items()))
    return axes


def page_values(found: Verification) -> dict[str, object]:
    listed = quotable(found.evidence).head(MOST_LISTED)
    headed = [listed[name].alias(heading) for name, heading in HEADINGS.items()]
    return {
        "found": found,
        "verdict": of_verification(found),
        "listed": pl.DataFrame([one for one in headed if one.count()]),
        "shaded": _shaded(found.words) if found.words.height else [],
    }


def _shaded(words: pl.DataFrame) -> list[tuple[int, str]]:
    """Runs of text, each with its shade: from -2, against the suspect, to 2."""
    ratio = pl.col("log_ratio")
    shade = (ratio.sign() * sum(ratio.abs() >= least for least in SHADES)).cast(pl.Int8)
    runs = words.with_columns(shade=shade).group_by(
        run=pl.col("shade").rle_id(), maintain_order=True
    )
    return runs.agg(pl.first("shade"), pl.col("piece").str.join()).drop("run").rows()
