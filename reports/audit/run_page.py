"""A run's audit as a page."""

from pathlib import Path
from typing import Any

from ...etl.output.targets import protected_paths
from ...etl.store.warehouse import Warehouse
from ...progress import Progress
from ..audit_page import check_page_target, write_page
from . import plots
from .open_run import OpenRun, open_run
from .overview import overview
from .sample import Sample, sampled_authors

LISTED = 10  # rows in the overview's tables
LISTED_OVERRIDES = 50


def write_run_page(warehouse: Warehouse, path: Path, run: str | None, progress: Progress) -> Path:
    with open_run(warehouse, run) as opened:
        check_page_target(path, protected_paths(warehouse, opened.connection))
        return write_page(path, lambda tokens: {"run": run_section(opened, tokens, progress)})


def run_section(opened: OpenRun, sample_tokens: int, progress: Progress) -> dict[str, Any]:
    progress("Plotting", 0)
    found = overview(opened, LISTED)
    opened.execute("reports/steps")
    # A bucket scope's curve would take a pass over the text for every ratio.
    curve_scope = "corpus" if found.scope == "bucket" else found.scope
    opened.execute("reports/turning_points", scope=curve_scope)
    curve = opened.frame("reports/curve", scope=curve_scope)
    balance = opened.frame("reports/balance")
    leaks, masks = opened.frame("reports/leak_points"), opened.run.settings["cut"] == "span"
    with plots.page_style():
        images = {
            "authors": plots.removal_per_author(found.authors, None if masks else found.ratio)
        }
        if leaks.height:
            images["leaks"] = plots.leak_against_text(leaks, found.run)
        if not masks:  # the curve is of whole sentences
            achieved = found.n_removed / found.n_sentences
            images["curve"] = plots.removal_against_ratio(curve, found.ratio, achieved)
        if balance.height:
            images["balance"] = plots.bucket_balance(balance)
    progress("Sampling documents", 0)
    if curve_scope != found.scope:
        opened.execute("reports/turning_points")
    sample = Sample.within(sample_tokens, found.authors.height)
    authors = sampled_authors(opened, found.authors, sample)
    excerpts = (one for author in authors for one in author["documents"] + author["examples"])
    cited = {one[-1] for *_, sentences in excerpts for one in sentences if isinstance(one[-1], int)}
    overrides = found.overrides.select("override", "action", "ngram", "note").rows()
    return {
        "overview": found,
        "images": images,
        "masks": masks,
        "curve_scope": curve_scope,
        "n_undersized": balance["n_undersized"].sum(),
        "sample": sample,
        "n_sampled": sum(len(author["documents"]) for author in authors),
        "overrides": opened.frame("reports/listed_overrides", top=LISTED_OVERRIDES),
        "data": {
            "step": round(found.ratio * 100, 6),
            "masks": masks,
            "authors": authors,
            "overrides": {number: rest for number, *rest in overrides if number in cited},
        },
    }
