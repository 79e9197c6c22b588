"""An experiment's scores against the share of sentences removed."""

from itertools import cycle
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from ...files import written_whole
from ...settings.arms import EXPERIMENT_ARMS

METRICS = ("simrank", "accuracy")
# Okabe and Ito's palette, which colour-blind readers can tell apart, and grey for the raw arm.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9")
COLOURS = dict(zip((arm for arm in EXPERIMENT_ARMS if arm != "raw"), cycle(PALETTE))) | {
    "raw": "#555555"
}


def ratio_figure(results: pl.DataFrame) -> Figure:
    """From rows of `experiment_results`: a column of panels for each unseen set."""
    sets = results.partition_by("unseen", maintain_order=True)
    figure = Figure(figsize=(1 + 3 * len(sets), 5.5), layout="constrained")
    panels = figure.subplots(len(METRICS), len(sets), sharex=True, squeeze=False)
    for column, rows in zip(panels.T, sets, strict=True):
        arms = {arm: rows.filter(arm=arm).sort("ratio") for arm in COLOURS}
        for panel, metric in zip(column, METRICS, strict=True):
            for arm, own in arms.items():
                if own[metric].count() == 0:
                    continue
                style = {"label": arm, "color": COLOURS[arm]}
                if own["ratio"].has_nulls():
                    panel.axhline(own[metric][0], linestyle="--", linewidth=1, **style)
                else:  # the raw arm is where nothing is removed
                    line = pl.concat([arms["raw"].with_columns(ratio=0.0), own])
                    panel.plot(line["ratio"], line[metric], marker="o", **style)
            panel.set_ylabel(metric)
        column[0].set_title(rows["unseen"][0], parse_math=False)
        column[-1].set_xlabel("share of sentences removed")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def write_ratio_plot(results: pl.DataFrame, path: Path) -> None:
    with written_whole(path) as partial:
        ratio_figure(results).savefig(partial, format=path.suffix[1:].lower())
