"""The commands that fill the database, export from it and delete from it."""

import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from ..settings.etl import (
    DEFAULT_CORPUS,
    ApplySettings,
    ArmSettings,
    FilterSettings,
    IngestSettings,
    RunSettings,
)
from . import summaries
from .options import (
    ClusterJob,
    Job,
    LocalJob,
    Run,
    Sources,
    argument,
    flag,
    opened,
    watched,
)
from .output import print_data, say, warn
from .preview import print_preview

DryRun = Annotated[bool, Option(help="Only show what would be read.")]
Overrides = Annotated[
    Any,  # a file's name, or the rows that --config holds
    Option(
        metavar="FILE",
        help="A CSV of what to keep or remove.",
        rich_help_panel="Cleaning",
        parser=lambda given: given,
    ),
]
AFTER_FILTER = ("leaks", "ngrams --top 5", "audit")


def run(
    sources: Sources,
    *,
    out: Annotated[Path | None, flag("FILE", "Export to a .parquet, .jsonl or .csv file.")] = None,
    overrides: Overrides = None,
    dry_run: DryRun = False,
    settings: RunSettings,
    job: ClusterJob,
) -> object:
    """Clean a corpus: ingest, filter and export in one go.

    Example: blackgram run posts.csv --out clean.parquet
    """
    if dry_run:
        return print_preview(
            opened(job).preview(*sources, out=out, overrides=overrides, **settings)
        )
    with watched(job) as database:
        result = database.run(*sources, out=out, overrides=overrides, **settings)
    summaries.print_ingest(result.ingest)
    summaries.print_filter(result.filter)
    if result.export:
        summaries.print_export(result.export)
    last = "train --name first" if out else "export filtered.parquet"
    summaries.print_next_steps(job, *AFTER_FILTER, last)
    return result


def ingest(
    sources: Sources, *, dry_run: DryRun = False, settings: IngestSettings, job: ClusterJob
) -> object:
    """Add documents to a corpus, as sentences and tokens.

    Example: blackgram ingest posts.csv --author-column blogger
    """
    if dry_run:
        return print_preview(opened(job).preview(*sources, **settings))
    with watched(job) as database:
        result = database.ingest(*sources, **settings)
    summaries.print_ingest(result)
    named = f" --corpus {shlex.quote(result.corpus)}" * (result.corpus != DEFAULT_CORPUS)
    summaries.print_next_steps(job, f"filter{named}")
    return result


def filter(
    *,
    corpus: Annotated[
        str | None, flag("NAME", "The corpus.", "reference, or the one in use")
    ] = None,
    replace: Annotated[bool, Option(help="Overwrite a run of this name.")] = False,
    overrides: Overrides = None,
    settings: FilterSettings,
    job: ClusterJob,
) -> object:
    """Find each author's black n-grams, and decide what to mask or remove.

    Example: blackgram filter --leak-target 0.05 --name gentle
    """
    with watched(job) as database:
        result = database.filter(corpus, replace=replace, overrides=overrides, **settings)
    summaries.print_filter(result)
    summaries.print_next_steps(job, *AFTER_FILTER, "export filtered.parquet")
    return result


def export(
    file: Annotated[Path, argument("FILE", "A .parquet, .jsonl or .csv file.")],
    settings: ArmSettings,
    job: LocalJob,
) -> object:
    """Write the cleaned documents, or another arm, to a file.

    Example: blackgram export control.jsonl --arm random
    """
    with watched(job) as database:
        result = database.export(file, **settings)
    summaries.print_export(result)
    return result


def apply(
    sources: Sources,
    *,
    out: Annotated[
        str,  # a Path would drop a folder's last slash
        flag("PATH", "A .parquet, .jsonl or .csv file; or a folder, for a file from each file."),
    ],
    reasons: Annotated[Path | None, flag("PATH", "Also write why each sentence went.")] = None,
    run: Run = None,
    replace: Annotated[bool, Option(help="Overwrite other files in a folder.")] = False,
    reading: ApplySettings,
    job: ClusterJob,
) -> object:
    """Clean new text with a stored run, whoever wrote it. Nothing is learned or stored.

    Example: blackgram apply new-posts.csv --out new-filtered.parquet
    """
    with watched(job) as database:
        result = database.apply(
            *sources, out=out, reasons=reasons, run=run, replace=replace, **reading
        )
    summaries.print_apply(result)
    return result


def config(*, run: Run = None, job: Job) -> object:
    """Print the TOML file that repeats a run, for --config.

    Example: blackgram config --run gentle
    """
    recipe = opened(job).config(run)
    warn(recipe.warnings)
    print_data(recipe.toml)
    return recipe


def drop(
    kind: Annotated[
        Literal["run", "model", "corpus", "case"], argument("KIND", "run, model, corpus or case.")
    ],
    name: Annotated[str, argument("NAME", "As `blackgram status` shows it.")],
    *,
    force: Annotated[bool, Option(help="Even if something depends on it.")] = False,
    job: Job,
) -> object:
    """Delete a filter run, a model, a corpus or a case.

    Example: blackgram drop run gentle
    """
    result = opened(job).drop(kind, name, force=force)
    say(f"Dropped {', '.join(result.dropped)}.")
    return result


COMMANDS = [run, ingest, filter, export, apply, config, drop]
