"""The pictures and tables of an attribution."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from ..answers.attribute.attribution import Attribution
from .audit.plots import GREY
from .figures import COLOURS, Picture
from .legible import label
from .verdicts import NAMED, of_attribution

MOST_DRAWN, MOST_ROLLED = 40, 6  # texts
MOST_EXPLAINED = 40


def pictures(found: Attribution) -> list[Picture]:
    held_out, is_rolling = found.reliability.held_out.drop("text"), "start_char" in found.answers
    if is_rolling:
        title, draw = "Along the text", partial(_along, found.intervals, found.answers)
        caption = (
            "Each line is an author's probability in overlapping windows, and a dashed line is a "
            "likely change of hand."
        )
        most = MOST_ROLLED
    else:
        title, draw, most = "The answers", partial(_answers, found.answers), MOST_DRAWN
        caption = (
            "A dot is the likeliest author's probability. Its line is the range as each fold of "
            "the known texts is left out."
        )
    if found.answers["doc_id"].n_unique() > most:
        caption += f" The first {most} texts are shown."
    return [
        Picture("probabilities", title, caption, found.intervals, draw),
        Picture(
            "held-out",
            "The known texts, held out",
            "How often an answer was right, against its probability. Near the diagonal, the "
            "probabilities can be taken at their word. A larger point holds more texts.",
            held_out,
            partial(_calibration, held_out),
        ),
        *(
            Picture(name, name, "", getattr(found, name))
            for name in ("answers", "reasons", "rates", "opinions")
        ),
    ]


def _colours(answers: pl.DataFrame) -> dict[str, str]:
    named = (
        answers.select(NAMED)
        .group_by("author")
        .len()
        .sort("len", "author", descending=[True, False])
    )
    return dict(zip(named["author"], COLOURS, strict=False))


def _answers(answers: pl.DataFrame) -> Figure:
    shown, colours = answers.head(MOST_DRAWN).with_columns(NAMED), _colours(answers)
    axes = (figure := Figure((7, 0.8 + 0.24 * shown.height), layout="constrained")).subplots()
    for place, one in enumerate(shown.iter_rows(named=True)):
        colour = colours.get(one["author"], GREY)
        axes.plot([one["low"], one["high"]], [place] * 2, color=colour, alpha=0.45, linewidth=2.5)
        axes.plot(one["probability"], place, "o", color=colour)
        axes.text(1.03, place, label(one["author"], 26), color=colour, va="center")
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=0.8)
    axes.set_yticks(range(shown.height), [label(name, 26) for name in shown["doc_id"]])
    axes.set(xlim=(0, 1.01), ylim=(shown.height - 0.4, -0.6), xlabel="probability")
    return figure


def _along(windows: pl.DataFrame, stretches: pl.DataFrame) -> Figure:
    texts, colours = (
        windows.partition_by("doc_id", maintain_order=True)[:MOST_ROLLED],
        _colours(stretches),
    )
    figure = Figure((7, 0.5 + 1.9 * len(texts)), layout="constrained")
    middle = (pl.col("start_char") + pl.col("end_char")) / 2
    for axes, rows in zip(figure.subplots(len(texts), squeeze=False)[:, 0], texts, strict=True):
        own = stretches.filter(doc_id=rows["doc_id"][0]).with_columns(NAMED)
        for line in rows.with_columns(NAMED, middle=middle).partition_by("author"):
            name = line["author"][0]
            style = {"color": colours.get(name, GREY), "label": label(name, 26)}
            if name not in own["author"]:
                style = {"color": "#c4c8ce", "zorder": 1}  # type: ignore[dict-item]
            axes.plot(
                line["middle"], line["probability"], ".-", markersize=3, linewidth=1.2, **style
            )
        for change in own["start_char"][1:]:
            axes.axvline(change, color=GREY, linestyle="--", linewidth=0.8)
        axes.set(
            xlim=(0, own["end_char"][-1]),
            ylim=(-0.03, 1.03),
            xlabel="character",
            ylabel="probability",
        )
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.set_title(label(rows["doc_id"][0], 60), loc="left")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _calibration(held_out: pl.DataFrame) -> Figure:
    bins = (
        held_out.group_by(bin=(pl.col("probability") * 5).floor().clip(0, 4))
        .agg(
            pl.mean("probability"),
            right=(pl.col("author") == pl.col("predicted")).mean(),
            n=pl.len(),
        )
        .sort("bin")
    )
    axes = (figure := Figure((7, 2.8), layout="constrained")).subplots()
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=0.8)
    sizes = 20 + 300 * np.array(bins["n"]) / held_out.height
    axes.scatter(bins["probability"], bins["right"], sizes, color=COLOURS[0], clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1.08), xlabel="probability of the answer", ylabel="share right")
    return figure


def page_values(found: Attribution) -> dict[str, object]:
    by_text = found.reasons.partition_by("doc_id", maintain_order=True)[:MOST_EXPLAINED]
    explained = [
        (rows.to_dicts(), found.opinions.filter(doc_id=rows["doc_id"][0]).to_dicts())
        for rows in by_text
    ]
    is_right = pl.col("author") == pl.col("predicted")
    errors = (
        found.reliability.held_out.group_by("author")
        .agg(texts=pl.len(), wrong=(~is_right).sum())
        .sort("author")
    )
    return {
        "found": found,
        "verdict": of_attribution(found),
        "answers": found.answers.with_columns(NAMED),
        "explained": explained,
        "rates": found.rates.pivot("author", index="term", values="per_1000_words")
        if len(found.authors) <= len(COLOURS) and "term" not in found.authors
        else None,
        "errors": errors,
    }
