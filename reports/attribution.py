"""The pictures and tables of an attribution."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from ..answers.attribute.attribution import Attribution
from .pages.legible import labels
from .pages.plotting import (
    BLUE,
    COLOURS,
    DASHES,
    GREY,
    NARROW,
    SMALL,
    WIDTH,
    Picture,
    Style,
    legend_below,
    line_style,
    new_axes,
    text_width,
)
from .stretches import in_whole_words, with_separators
from .verdicts import NAMED, of_attribution, tally_of

MOST_DRAWN, MOST_ROLLED = 40, 6  # texts
MOST_EXPLAINED = 40
PANEL_HEIGHT = 1.69  # inches: a printed sheet ends after the fourth
OTHERS: Style = {"color": "#b0b5bd", "linewidth": 0.6, "zorder": 1}
CHANGE: Style = {"color": "black", "alpha": 0.25, "linewidth": 5}
IS_RIGHT = pl.col("author") == pl.col("predicted")
MIDDLE = (pl.col("start_char") + pl.col("end_char")) / 2


def pictures(found: Attribution) -> list[Picture]:
    held_out = found.reliability.held_out.drop("text")
    draw, most = (_along, MOST_ROLLED) if "start_char" in found.answers else (_answers, MOST_DRAWN)
    tables = ["answers", "reasons", "rates", "opinions"]
    tables += ["windows", "changes"] * (found.change_test is not None)
    return [
        Picture("probabilities", found.intervals, partial(draw, found), {"most_texts": most}),
        Picture("held-out", held_out, partial(_calibration, held_out)),
        *(Picture(name, getattr(found, name)) for name in tables),
    ]


def _colours(answers: pl.DataFrame) -> dict[str, str]:
    return dict(zip(tally_of(answers)["author"], COLOURS, strict=False))


def _answers(found: Attribution) -> Axes:
    shown, colours = found.answers.head(MOST_DRAWN).with_columns(NAMED), _colours(found.answers)
    ids, authors = (labels(shown[column], 26) for column in ("doc_id", "author"))
    # No wider than it must be, so that a phone shows the answers beside the ids.
    beside = sum(max(map(text_width, ["", *names.values()])) for names in (ids, authors)) / 72
    axes = new_axes(max(NARROW, 1.6 + beside), 0.8 + 0.2 * shown.height)
    for place, one in enumerate(shown.iter_rows(named=True)):
        colour = colours.get(one["author"], GREY)
        axes.plot([one["low"], one["high"]], [place] * 2, color=colour, alpha=0.45, linewidth=2.5)
        axes.plot(one["probability"], place, "o", color=colour)
        axes.text(1.03, place, authors[one["author"]], va="center", size=SMALL)
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=0.8)
    axes.set_yticks(range(shown.height), [ids[name] for name in shown["doc_id"]], size=SMALL)
    axes.set(xlim=(0, 1.01), ylim=(shown.height - 0.4, -0.6), xlabel="probability")
    return axes


def _along(found: Attribution) -> Figure:
    texts = found.windows.with_columns(NAMED).partition_by("doc_id")[:MOST_ROLLED]
    titles = labels((rows["doc_id"][0] for rows in texts), 60)
    answers = found.answers.filter(pl.col("doc_id").is_in(list(titles)))
    named = tally_of(answers)["author"].to_list()
    others = sorted(set(pl.concat(texts)["author"]) - set(named))
    if len(named + others) <= len(DASHES):
        named, others = named + others, []
    styles = {name: line_style(at) for at, name in enumerate(named)}
    figure = Figure((WIDTH, max(2.4, PANEL_HEIGHT * len(texts))))
    for axes, rows in zip(figure.subplots(len(texts), squeeze=False)[:, 0], texts, strict=True):
        own = answers.filter(doc_id=rows["doc_id"][0])
        for line in rows.with_columns(middle=MIDDLE).partition_by("author"):
            # By count, since spacing by distance gives a lone window no marker.
            style = styles.get(line["author"][0], OTHERS) | {"markevery": 1 + line.height // 12}
            axes.plot(line["middle"], line["probability"], **style)
        for change in own["start_char"][1:]:
            axes.axvline(change, **CHANGE)
        axes.set(xlim=(0, own["end_char"][-1]), xlabel="character")
        axes.set(ylim=(-0.05, 1.05), ylabel="probability")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.set_title(titles[rows["doc_id"][0]], loc="left", fontsize=9)
    legend_below(axes, [*styles.items(), *[("the others", OTHERS)] * bool(others)])
    return figure


def _calibration(held_out: pl.DataFrame) -> Axes:
    bins = (
        held_out.group_by(bin=(pl.col("probability") * 5).floor().clip(0, 4))
        .agg(pl.mean("probability"), right=IS_RIGHT.mean(), n=pl.len())
        .sort("bin")
    )
    axes = new_axes(NARROW, 2.6)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=0.8)
    sizes = 20 + 300 * np.array(bins["n"]) / held_out.height
    axes.scatter(bins["probability"], bins["right"], sizes, color=BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1.08), xlabel="probability of the answer", ylabel="share right")
    return axes


def page_values(found: Attribution) -> dict[str, object]:
    by_text = found.reasons.partition_by("doc_id", maintain_order=True)[:MOST_EXPLAINED]
    explained = [
        (
            with_separators(rows["doc_id"][0]) if found.change_test else rows["doc_id"][0],
            rows.to_dicts(),
            found.opinions.filter(doc_id=rows["doc_id"][0]).to_dicts(),
        )
        for rows in by_text
    ]
    by_author = found.reliability.held_out.group_by("author")
    return {
        "found": found,
        "verdict": of_attribution(found),
        "answers": _with_runners_up(found),
        "changes": [in_whole_words(one) for one in found.changes.head(len(explained)).to_dicts()],
        "explained": explained,
        "rates": found.rates.pivot("author", index="term", values="per_1000_words")
        if len(found.authors) <= len(COLOURS) and "term" not in found.authors
        else None,
        "errors": by_author.agg(texts=pl.len(), wrong=(~IS_RIGHT).sum()).sort("author"),
    }


def _with_runners_up(found: Attribution) -> pl.DataFrame:
    """Each answer, with the next candidate and "none of them" as far as --top has kept them."""
    is_first_of_its_kind = pl.col("author").is_null().slice(1).is_first_distinct()
    runners_up = pl.struct(NAMED, "probability").slice(1).filter(is_first_of_its_kind)
    ranked = found.intervals.group_by(nth=(pl.col("rank") == 1).cum_sum(), maintain_order=True)
    answers = found.answers.with_columns(NAMED)
    if found.change_test is None:
        return answers.with_columns(ranked.agg(runners_up=runners_up)["runners_up"])
    # A window has the probabilities of its stretch.
    windows = ranked.agg(pl.first("doc_id"), middle=MIDDLE.first(), runners_up=runners_up)
    return answers.with_columns(middle=MIDDLE).join_asof(
        windows, on="middle", by="doc_id", strategy="nearest", check_sortedness=False
    )
