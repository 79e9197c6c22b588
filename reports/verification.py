"""The pictures and tables of a verification."""

from functools import partial

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from ..answers.verify.verification import Verification
from .audit.plots import GREY
from .figures import COLOURS, Picture
from .verdicts import of_verification

MOST_LISTED = 200  # pairs
HEADINGS = {
    "id": "id",
    "support": "support",
    "likelihood_ratio": "likelihood ratio",
    "value": "probability from even odds",
    "impostors": "rounds won against impostors",
    "why_not": "why not",
}


def pictures(found: Verification) -> list[Picture]:
    shown = [
        Picture(
            "tippett",
            "The calibration's own pairs",
            "This Tippett plot gives the share of pairs of each kind that reach a ratio. The "
            "further apart the curves, the better the method.",
            found.tippett,
            partial(_tippett, found),
        ),
        Picture("evidence", "The evidence", "", found.evidence),
    ]
    if found.reasons.height:
        shown.append(Picture("reasons", "Reasons", "", found.reasons))
    if found.unmasking.height:
        caption = (
            "A classifier tells the unknown text from another, and loses its best words round by "
            "round. One author is likelier if the known texts' curve falls below the others."
        )
        shown.append(
            Picture(
                "unmasking",
                "Unmasking",
                caption,
                found.unmasking,
                partial(_unmasking, found.unmasking),
            )
        )
    return shown


def _tippett(found: Verification) -> Figure:
    axes = (figure := Figure((7, 3), layout="constrained")).subplots()
    for same, name, colour in zip(
        (True, False), ("one author", "different authors"), COLOURS, strict=False
    ):
        rows = found.tippett.filter(same=same)
        axes.plot(rows["likelihood_ratio"], rows["share_above"], label=name, color=colour)
    if found.evidence.height == 1 and found.evidence["why_not"][0] is None:
        axes.axvline(
            found.evidence["likelihood_ratio"][0], color="black", linestyle="--", label="this case"
        )
    axes.set(xscale="log", xlabel="likelihood ratio", ylabel="pairs with at least that ratio")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter("")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _unmasking(curves: pl.DataFrame) -> Figure:
    axes, lines = (figure := Figure((7, 3), layout="constrained")).subplots(), {}
    for rows in curves.partition_by("against", "is_control", maintain_order=True):
        name, colour, width = (
            ("other authors", GREY, 0.8)
            if rows["is_control"][0]
            else (rows["against"][0], COLOURS[0], 2.2)
        )
        (lines[name],) = axes.plot(
            rows["n_dropped"], rows["accuracy"], color=colour, linewidth=width
        )
    axes.set(xlabel="words dropped", ylabel="accuracy", ylim=(0, 1.03))
    figure.legend(list(lines.values()), list(lines), loc="outside upper center", ncols=2)
    return figure


def page_values(found: Verification) -> dict[str, object]:
    listed = found.evidence.head(MOST_LISTED)
    headed = [listed[name].alias(heading) for name, heading in HEADINGS.items()]
    return {
        "found": found,
        "verdict": of_verification(found),
        "listed": pl.DataFrame([one for one in headed if one.count()]),
    }
