"""The commands that fill the database, export from it and delete from it."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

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
    OutFile,
    Run,
    Sources,
    argument,
    flag,
    opened,
    watched,
)
from .output import say
from .preview import print_preview

DryRun = Annotated[bool, Option("--dry-run", help="Only show what would be read.")]
Overrides = Annotated[
    Path | None, flag("FILE", "A CSV of what to keep or remove.", panel="Cleaning")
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
) -> None:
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


def ingest(
    sources: Sources, *, dry_run: DryRun = False, settings: IngestSettings, job: ClusterJob
) -> None:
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


def filter(
    *,
    corpus: Annotated[
        str | None, flag("NAME", "The corpus.", "reference, or the one in use")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite a run of this name.")] = False,
    overrides: Overrides = None,
    settings: FilterSettings,
    job: ClusterJob,
) -> None:
    """Find each author's black n-grams, and the sentences that hold them.

    Example: blackgram filter --ratio 0.2 --scope author --name gentle
    """
    with watched(job) as database:
        result = database.filter(corpus, replace=replace, overrides=overrides, **settings)
    summaries.print_filter(result)
    summaries.print_next_steps(job, *AFTER_FILTER, "export filtered.parquet")


def export(
    file: Annotated[Path, argument("FILE", "A .parquet, .jsonl or .csv file.")],
    settings: ArmSettings,
    job: LocalJob,
) -> None:
    """Write the documents, with the removed sentences cut out, to a file.

    Example: blackgram export control.jsonl --arm random
    """
    with watched(job) as database:
        result = database.export(file, **settings)
    summaries.print_export(result)


def apply(
    sources: Sources,
    *,
    out: OutFile,
    reasons: Annotated[Path | None, flag("FILE", "Also write why each sentence went.")] = None,
    run: Run = None,
    reading: ApplySettings,
    job: ClusterJob,
) -> None:
    """Clean new text with a stored run, whoever wrote it. Nothing is learned or stored.

    Example: blackgram apply new-posts.csv --out new-filtered.parquet
    """
    with watched(job) as database:
        result = database.apply(*sources, out=out, reasons=reasons, run=run, **reading)
    summaries.print_apply(result)


def drop(
    kind: Annotated[
        Literal["run", "model", "corpus", "case"], argument("KIND", "run, model, corpus or case.")
    ],
    name: Annotated[str, argument("NAME", "As `blackgram status` shows it.")],
    *,
    force: Annotated[bool, Option("--force", help="Even if something depends on it.")] = False,
    job: Job,
) -> None:
    """Delete a filter run, a model, a corpus or a case.

    Example: blackgram drop run gentle
    """
    say(f"Dropped {', '.join(opened(job).drop(kind, name, force=force).dropped)}.")


COMMANDS = [run, ingest, filter, export, apply, drop]
