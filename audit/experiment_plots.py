"""The page's plots of an experiment."""

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator
from sklearn.manifold import TSNE

from ..training.evaluation.metrics import unit_length
from ..training.experiment.plots import COLOURS
from .plots import as_image, label, new_axes

CURVES = {"loss": "Training loss", "accuracy": "Validation accuracy"}
DASHES = ("-", "--", ":", "-.")  # for the ratios of a sweep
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
    """By arm: t-SNE of the documents' style vectors, with each name amid its author's."""
    images = {}
    for name, model in models.select("label", "model").iter_rows():
        own = vectors.filter(pl.col("model") == model)
        if own.height < FEWEST_MAPPED:
            continue
        projection = TSNE(perplexity=min(20, own.height / 3), metric="cosine", random_state=0)
        points = projection.fit_transform(unit_length(np.array(own["vector"].to_list())))
        axes = new_axes(4.6, 4)
        for index, author in enumerate(own["author"].unique(maintain_order=True)):
            theirs = points[(own["author"] == author).to_numpy()]
            colour = colormaps["tab20"](2 * index % 20 + index // 10 % 2)
            axes.scatter(theirs[:, 0], theirs[:, 1], s=12, color=colour, linewidths=0)
            x, y = np.median(theirs, axis=0)
            box = {"facecolor": "white", "edgecolor": colour, "alpha": 0.75, "pad": 1}
            axes.text(x, y, label(author, 14), ha="center", fontsize=6.5, bbox=box, in_layout=False)
        axes.margins(0.1)
        axes.set_axis_off()
        images[name] = as_image(axes)
    return images
