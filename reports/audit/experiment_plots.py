"""The plots of an experiment."""

from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from sklearn.manifold import TSNE

from ...files import written_whole
from ...settings.arms import EXPERIMENT_ARMS
from ...training.evaluation.metrics import unit_length
from ..pages.legible import labels
from ..pages.plotting import (
    DASHES,
    GREY,
    NARROW,
    Style,
    author_marks,
    legend_below,
    line_style,
    new_axes,
    plot_by_author,
    saved,
)

METRICS = ("simrank", "accuracy")
_CHANGED_ARMS = [arm for arm in EXPERIMENT_ARMS if arm != "raw"]
ARM_STYLES = {arm: line_style(number) for number, arm in enumerate(_CHANGED_ARMS, 1)}
ARM_STYLES["raw"] = line_style(0) | {"color": GREY}


def learning_curves(epochs: pl.DataFrame, column: str) -> Axes:
    """A line for every model."""
    ratios = epochs["ratio"].drop_nulls().unique().sort().to_list()
    axes = new_axes(NARROW, 2.3)
    lines: dict[str, Style] = {}
    for model in epochs.partition_by("model", maintain_order=True):
        arm, ratio, name = model.select("arm", "ratio", "label").row(0)
        lines[name] = ARM_STYLES[arm]
        if ratio is not None and len(ratios) > 1:  # the marks still tell the arms apart
            lines[name] = lines[name] | {"linestyle": DASHES[ratios.index(ratio) % len(DASHES)]}
        axes.plot(model["steps"], model[column], **lines[name])
    axes.set(xlabel="steps")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    legend_below(axes, list(lines.items()))
    return axes


def author_map(documents: pl.DataFrame) -> Axes:
    """t-SNE of their style vectors."""
    projection = TSNE(perplexity=min(20, documents.height / 3), metric="cosine", random_state=0)
    x, y = projection.fit_transform(unit_length(np.array(documents["vector"].to_list()))).T
    axes, marks = new_axes(NARROW, 3), author_marks(documents["author"])
    plot_by_author(axes, documents.select("author", x=x, y=y), marks, 4)
    short = labels(documents["author"], 20)
    legend_below(axes, [(short[str(author)], style) for author, style in marks.items()])
    axes.margins(0.03)
    axes.set(xticks=[], yticks=[])
    return axes


def ratio_figure(results: pl.DataFrame) -> Figure:
    """From rows of `experiment_results`: a column of panels for each unseen set."""
    sets = results.partition_by("unseen", maintain_order=True)
    figure = Figure((1 + 3 * len(sets), 5.5))
    titles = labels(results["unseen"], 28)
    panels = figure.subplots(len(METRICS), len(sets), sharex=True, squeeze=False)
    for column, rows in zip(panels.T, sets, strict=True):
        arms = {arm: rows.filter(arm=arm).sort("ratio") for arm in ARM_STYLES}
        for panel, metric in zip(column, METRICS, strict=True):
            for arm, own in arms.items():
                if own[metric].count() == 0:
                    continue
                style = ARM_STYLES[arm] | {"label": arm}
                if own["ratio"].has_nulls():
                    panel.axhline(own[metric][0], **style)
                else:  # the raw arm is where nothing is removed
                    line = pl.concat([arms["raw"].with_columns(ratio=0.0), own])
                    panel.plot(line["ratio"], line[metric], **style)
            panel.set_ylabel(metric)
        column[0].set_title(titles[rows["unseen"][0]])
        column[-1].set_xlabel("share of sentences removed")
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2 * len(sets),
        handlelength=3.2,
    )
    return figure


def write_ratio_plot(results: pl.DataFrame, path: Path) -> None:
    with written_whole(path) as file:
        file.write_bytes(saved(partial(ratio_figure, results), path.suffix[1:].lower()))
