"""The page's plots of an experiment."""

import numpy as np
import polars as pl
from matplotlib.ticker import MaxNLocator
from sklearn.manifold import TSNE

from ...training.evaluation.metrics import unit_length
from ...training.experiment.plots import COLOURS, PALETTE
from ..legible import label
from .plots import as_image, legend_below, new_axes

CURVES = {"loss": "Training loss", "accuracy": "Validation accuracy"}
DASHES = ("-", "--", ":", "-.")  # for the ratios of a sweep
SHAPES = "os^Px"  # their number shares no factor with that of the colours
FEWEST_MAPPED = 4


def learning_curves(epochs: pl.DataFrame) -> dict[str, str]:
    """By title. Each has a line for every model."""
    if epochs.is_empty():
        return {}
    ratios = epochs["ratio"].drop_nulls().unique().sort().to_list()
    images = {}
    for column, title in CURVES.items():
        axes, lines = new_axes(6, 3), {}
        for model in epochs.partition_by("model", maintain_order=True):
            arm, ratio, name = model.select("arm", "ratio", "label").row(0)
            dashes = DASHES[0 if ratio is None else ratios.index(ratio) % len(DASHES)]
            (lines[name],) = axes.plot(
                model["steps"], model[column], f".{dashes}", color=COLOURS[arm], linewidth=1.2
            )
        axes.set(xlabel="steps")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.legend(list(lines.values()), list(lines))
        images[title] = as_image(axes)
    return images


def author_maps(models: pl.DataFrame, vectors: pl.DataFrame) -> dict[str, str]:
    """By arm: t-SNE of the documents' style vectors, in a colour and shape for each author."""
    images = {}
    for name, model in models.select("label", "model").iter_rows():
        own = vectors.filter(pl.col("model") == model)
        if own.height < FEWEST_MAPPED:
            continue
        projection = TSNE(perplexity=min(20, own.height / 3), metric="cosine", random_state=0)
        points = projection.fit_transform(unit_length(np.array(own["vector"].to_list())))
        axes = new_axes(4.6, 3.6)
        for index, author in enumerate(own["author"].unique(maintain_order=True)):
            theirs = points[(own["author"] == author).to_numpy()]
            colour, shape = PALETTE[index % len(PALETTE)], SHAPES[index % len(SHAPES)]
            axes.plot(*theirs.T, shape, color=colour, markersize=4, label=label(author, 16))
        legend_below(axes, 3)
        axes.margins(0.03)
        axes.set_axis_off()
        images[name] = as_image(axes)
    return images
