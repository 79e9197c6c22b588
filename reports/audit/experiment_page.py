"""An experiment as a page: its tables, learning curves, map and attention, then its run's audit."""

from bisect import bisect_left
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...etl.output.targets import protected_paths
from ...etl.store.names import check_known
from ...etl.store.runs import stored_runs
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ...settings.metrics import METRICS
from ...sql import Connection
from ...training.data.texts import Attention, Texts
from ...training.experiment.verdicts import verdicts_of
from ...training.models.registry import load_model
from ..pages.legible import glyphs
from ..pages.plotting import image
from ..pages.writer import check_page_target
from .document import token_spans
from .experiment_plots import author_map, learning_curves
from .open_run import OpenRun
from .run_page import write_audit

CURVES = {"loss": "Training loss", "accuracy": "Validation accuracy"}
FEWEST_MAPPED = 4  # documents
MAP_SAMPLE = {"n_authors": 20, "n_documents": 25}
ATTENTION_SAMPLE = {"n_documents": 3, "n_tokens": 160}
ATTENDING_ARMS = ("raw", "filtered")
ARROWS = {"higher": " ↑", "lower": " ↓", None: ""}
_ARM = pl.concat_str("arm", pl.col("ratio").round_sig_figs(3), separator=" ", ignore_nulls=True)


def write_experiment_page(
    warehouse: Warehouse, path: Path, name: str | None, progress: Progress
) -> Path:
    with warehouse.read() as connection:
        check_page_target(path, protected_paths(warehouse, connection))
        section = _find_experiment(connection, name)
        run = stored_runs(connection).get(section["run"])
        asked = {"experiment": section["name"], "ratio": run and run.ratio}
        results, differences, epochs, models = (
            sql.frame(connection, query, **asked)
            for query in (
                "training/experiment/results",
                "training/experiment/differences",
                "reports/experiment_epochs",
                "reports/experiment_models",
            )
        )
        section["verdicts"] = verdicts_of(connection, section["name"])
        names = models["model"].to_list()
        vectors = sql.frame(
            connection, "reports/experiment_map", **asked, **MAP_SAMPLE, models=names
        )
        documents = sql.frame(connection, "reports/experiment_documents", **ATTENTION_SAMPLE)

    progress("Mapping the unseen authors", 0)
    models, epochs = models.with_columns(label=_ARM), epochs.with_columns(label=_ARM)
    section |= {
        "curves": {
            title: image(learning_curves, epochs, column)
            for column, title in CURVES.items()
            if epochs.height
        },
        "maps": {
            label: image(author_map, own)
            for label, model in models.select("label", "model").iter_rows()
            if (own := vectors.filter(pl.col("model") == model)).height >= FEWEST_MAPPED
        },
        "metrics": {
            name: one.title + ARROWS[one.better]
            for name, one in METRICS.items()
            if results[name].count()
        },
        "results": results.with_columns(label=_ARM).partition_by("unseen", maintain_order=True),
        "differences": _by_pair(differences),
        "mapped": vectors,
        "map_sample": MAP_SAMPLE,
        "attention": _attention(warehouse, models, documents),
    }
    with warehouse.read() as connection:
        opened = OpenRun(connection, run) if run else None
        return write_audit(warehouse, path, opened, progress, section)


def _find_experiment(connection: Connection, name: str | None) -> dict[str, Any]:
    stored = {found["name"]: found for found in sql.rows(connection, "reports/experiments")}
    if not stored:
        raise BlackgramError("The database has no experiment.\nRun `blackgram experiment`.")
    if name is not None:
        check_known("experiment", name, stored)
    return stored[name or list(stored)[-1]]


def _by_pair(differences: pl.DataFrame) -> dict[str, dict[str, dict[str, Any]]]:
    """By unseen set, pair of arms and metric."""
    tables: dict[str, dict[str, dict[str, Any]]] = {}
    for row in differences.with_columns(pair=_ARM + " − " + pl.col("versus")).iter_rows(named=True):
        cell = difference_cell(row["difference"], row["high"])
        tables.setdefault(row["unseen"], {}).setdefault(row["pair"], {})[row["metric"]] = cell
    return tables


def difference_cell(difference: float, high: float | None) -> tuple[str, str, bool]:
    """Its figure, its margin, and whether those two, as they are printed, leave out zero."""
    figure = f"{difference:+.3f}" if round(difference, 3) else "0.000"
    if high is None:
        return figure, "", False
    margin = high - difference
    if margin < 1e-9:  # seeds that agree exactly give an interval of no width, which shows nothing
        return figure, "± 0", False
    printed = f"± {margin:.3f}" if round(margin, 3) else "± <0.001"
    return figure, printed, round(abs(difference), 3) > round(margin, 3)


def _attention(
    warehouse: Warehouse, models: pl.DataFrame, documents: pl.DataFrame
) -> list[dict[str, Any]]:
    attending = models.filter(pl.col("arm").is_in(ATTENDING_ARMS)).select("label", "model").rows()
    if documents.is_empty() or not attending:
        return []
    texts = Texts(documents["text"])
    # The tokens must be those of the text as it is shown.
    by_arm = {
        label: load_model(model, warehouse, as_given=True).attention(texts) or []
        for label, model in attending
    }
    shown = []
    for index, document in enumerate(documents.iter_rows(named=True)):
        own = {label: found[index] for label, found in by_arm.items()}
        weights = np.concatenate([attention.weights for attention in own.values()])
        scale = float(weights.min()), float(weights.max())
        arms = {label: _shaded(document["text"], one, scale) for label, one in own.items()}
        shown.append(document | {"arms": arms, "scale": scale})
    return shown


def _shaded(
    text: str, attention: Attention, scale: tuple[float, float]
) -> list[tuple[str, str, float, float]]:
    """For each token: the space before it, itself as written, its weight, and its shade."""
    spans, weights = token_spans(text, attention.tokens), attention.weights.tolist()
    shades = np.interp(weights, scale, (0, 1)).round(2).tolist()
    glyph_ends = list(accumulate(map(len, glyphs(text))))
    shown, before = [], spans[0][0]
    for (start, end), weight, shade in zip(spans, weights, shades, strict=True):
        if end > before:  # an emoji of several tokens is shown whole, with the first of them
            start, end = (
                max(start, before),
                glyph_ends[bisect_left(glyph_ends, end, hi=len(glyph_ends) - 1)],
            )
            shown.append((text[before:start][:1], text[start:end], weight, shade))
            before = end
    return shown
