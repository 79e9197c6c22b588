"""A run's audit as a page."""

import base64
import gzip
import json
from pathlib import Path
from typing import Any

from ...errors import BlackgramError
from ...etl.clean.findings import FLATTERED, HELD_OUT, finding_of
from ...etl.clean.sample import TOO_SMALL
from ...etl.clean.telling_columns import telling_columns
from ...etl.output.targets import protected_paths
from ...etl.runs.recipe import filter_command
from ...etl.store.warehouse import Warehouse
from ...files import written_whole
from ...progress import Progress
from ..pages.legible import disarmed
from ..pages.plotting import image
from ..pages.writer import check_page_target, rendered
from . import run_plots
from .open_run import OpenRun, open_run
from .overview import overview
from .sample import Sample, sampled_authors

SCRIPTS = ("widgets.js", "search.js", "sentences.js", "run.js")  # the last uses the others
MOST_BYTES = 14_000_000
# How many tokens of documents to try to fit in, until the page is small enough.
SAMPLE_TOKENS = (600_000, 150_000, 20_000, 2_000)
LISTED = 10  # rows in the overview's tables
LISTED_OVERRIDES = 50


def write_run_page(warehouse: Warehouse, path: Path, run: str | None, progress: Progress) -> Path:
    with open_run(warehouse, run) as opened:
        check_page_target(path, protected_paths(warehouse, opened.connection))
        return write_audit(warehouse, path, opened, progress)


def write_audit(
    warehouse: Warehouse,
    path: Path,
    opened: OpenRun | None,
    progress: Progress,
    experiment: dict[str, Any] | None = None,
) -> Path:
    """An experiment's run may have been dropped."""
    for tokens in SAMPLE_TOKENS:
        run = opened and _run_section(warehouse, opened, tokens, progress)
        page = rendered("audit.html", SCRIPTS if run else (), run=run, experiment=experiment)
        if len(page) <= MOST_BYTES:
            with written_whole(path) as partial:
                partial.write_bytes(page)
            return path
    raise BlackgramError(
        f"Even with the smallest sample, the page would be over {MOST_BYTES:,} bytes.\n"
        "Check that the authors' names and the documents' ids are not whole texts."
    )


def _run_section(
    warehouse: Warehouse, opened: OpenRun, sample_tokens: int, progress: Progress
) -> dict[str, Any]:
    progress("Plotting", 0)
    found = overview(opened, LISTED)
    opened.execute("reports/steps")
    # A bucket scope's curve would take a pass over the text for every ratio.
    curve_scope = "corpus" if found.scope == "bucket" else found.scope
    opened.execute("reports/turning_points", scope=curve_scope)
    curve = opened.frame("reports/curve", scope=curve_scope)
    balance = opened.frame("reports/balance")
    leaks, masks = opened.frame("reports/leak_points"), opened.run.settings["cut"] == "span"
    ratio = None if masks else found.ratio
    images = {"authors": image(run_plots.removal_per_author, found.authors, ratio)}
    if leaks.height > 2:  # the raw text and the run are in the page's first figures
        images["leaks"] = image(run_plots.leak_against_text, leaks, found.run)
    if not masks:  # the curve is of whole sentences
        achieved = found.n_removed / found.n_sentences
        images["curve"] = image(run_plots.removal_against_ratio, curve, ratio, achieved)
    if balance.height:
        images["balance"] = image(run_plots.bucket_balance, balance)
    progress("Sampling documents", 0)
    if curve_scope != found.scope:
        opened.execute("reports/turning_points")
    sample = Sample.within(sample_tokens, found.authors.height)
    authors = sampled_authors(opened, found.authors, sample)
    excerpts = (one for author in authors for one in author["documents"] + author["examples"])
    views = (view for *_, sentences in excerpts for one in sentences for view in one[-2:])
    cited = {ruling[-1] for _, rulings in views for ruling in rulings}
    overrides = found.overrides.select("override", "ngram", "note").rows()
    data = {
        "step": round(found.ratio * 100, 6),
        "masks": masks,
        "authors": authors,
        "overrides": {number: rest for number, *rest in overrides if number in cited},
    }
    return {
        "overview": found,
        "leak": _leak(opened),
        "images": images,
        "masks": masks,
        "curve_scope": curve_scope,
        "n_undersized": balance["n_undersized"].sum(),
        "sample": sample,
        "n_sampled": sum(len(author["documents"]) for author in authors),
        "overrides": opened.frame("reports/listed_overrides", top=LISTED_OVERRIDES),
        "command": filter_command(opened.run, warehouse.path, found.overrides.height > 0),
        "data": _packed(data),
    }


def _leak(opened: OpenRun) -> dict[str, Any] | None:
    """None for a run of an earlier release, until `filter` has measured it."""
    run, figures = opened.run, opened.frame("reports/leak").row(0, named=True)
    if run.name_left is None:
        return None
    verdict = TOO_SMALL
    if figures["leak_after"] is not None:
        finding = finding_of(figures["leak_after"] - figures["leak_chance"], run.name_left)
        verdict = f"The cleaned text {finding}. {HELD_OUT if run.holds_out else FLATTERED}"
    columns = telling_columns(opened.connection, run.corpus_key, run.last_doc_key, run.label)
    phrases = opened.frame("reports/left_phrases", top=LISTED)
    return figures | {
        "verdict": verdict,
        "label": run.label,
        "phrases": phrases,
        "columns": list(map(str, columns)),
    }


def _packed(data: Any) -> str:
    """As JSON in gzip, which makes room for every n-gram of a large run."""
    text = disarmed(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
