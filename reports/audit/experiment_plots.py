"""The plots of an experiment."""

from functools import partial
from itertools import cycle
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
from ..pages.legible import label
from ..pages.plotting import (
    COLOURS,
    GREY,
    author_marks,
    legend_below,
    new_axes,
    plot_by_author,
    saved,
)

METRICS = ("simrank", "accuracy")
_CHANGED_ARMS = [arm for arm in EXPERIMENT_ARMS if arm != "raw"]
ARM_COLOURS = dict(zip(_CHANGED_ARMS, cycle(COLOURS))) | {"raw": GREY}
DASHES = ("-", "--", ":", "-.")  # for the ratios of a sweep


def learning_curves(epochs: pl.DataFrame, column: str) -> Axes:
    """A line for every model."""
    ratios = epochs["ratio"].drop_nulls().unique().sort().to_list()
    axes, lines = new_axes(6, 3), {}
    for model in epochs.partition_by("model", maintain_order=True):
        arm, ratio, name = model.select("arm", "ratio", "label").row(0)
        dashes = DASHES[0 if ratio is None else ratios.index(ratio) % len(DASHES)]
        (lines[name],) = axes.plot(
            model["steps"], model[column], f".{dashes}", color=ARM_COLOURS[arm], linewidth=1.2
        )
    axes.set(xlabel="steps")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(list(lines.values()), list(lines))
    return axes


def author_map(documents: pl.DataFrame) -> Axes:
    """t-SNE of their style vectors."""
    projection = TSNE(perplexity=min(20, documents.height / 3), metric="cosine", random_state=0)
    x, y = projection.fit_transform(unit_length(np.array(documents["vector"].to_list()))).T
    axes, marks = new_axes(4.6, 3.6), author_marks(documents["author"])
    plot_by_author(axes, documents.select("author", x=x, y=y), marks, 4)
    legend_below(axes, [(label(str(author), 16), style) for author, style in marks.items()], 3)
    axes.margins(0.03)
    axes.set(xticks=[], yticks=[])
    return axes


def ratio_figure(results: pl.DataFrame) -> Figure:
    """From rows of `experiment_results`: a column of panels for each unseen set."""
    sets = results.partition_by("unseen", maintain_order=True)
    figure = Figure((1 + 3 * len(sets), 5.5))
    panels = figure.subplots(len(METRICS), len(sets), sharex=True, squeeze=False)
    for column, rows in zip(panels.T, sets, strict=True):
        arms = {arm: rows.filter(arm=arm).sort("ratio") for arm in ARM_COLOURS}
        for panel, metric in zip(column, METRICS, strict=True):
            for arm, own in arms.items():
                if own[metric].count() == 0:
                    continue
                style = {"label": arm, "color": ARM_COLOURS[arm]}
                if own["ratio"].has_nulls():
                    panel.axhline(own[metric][0], linestyle="--", linewidth=1, **style)
                else:  # the raw arm is where nothing is removed
                    line = pl.concat([arms["raw"].with_columns(ratio=0.0), own])
                    panel.plot(line["ratio"], line[metric], marker="o", **style)
            panel.set_ylabel(metric)
        column[0].set_title(rows["unseen"][0])
        column[-1].set_xlabel("share of sentences removed")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def write_ratio_plot(results: pl.DataFrame, path: Path) -> None:
    with written_whole(path) as file:
        file.write_bytes(saved(partial(ratio_figure, results), path.suffix[1:].lower()))
