"""The commands that fill the database and export from it."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..settings.etl import DEFAULT_CORPUS, Arm
from . import summaries
from .options import (
    ClusterOptions,
    Corpus,
    FilterOptions,
    JobOptions,
    ReadOptions,
    Run,
    Sources,
    TextOptions,
)
from .output import progress_bar
from .training_options import DistortionOptions

Name = Annotated[
    str | None, Option(metavar="NAME", help="The run's name.", show_default="run-1, run-2, ...")
]
AFTER_FILTER = ("ngrams --top 5", "audit")


def run(
    sources: Sources,
    *,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Export to this .parquet, .jsonl or .csv file.")
    ] = None,
    corpus: Corpus = DEFAULT_CORPUS,
    name: Name = None,
    replace: Annotated[
        bool, Option("--replace", help="Start the corpus anew, and overwrite a run of this name.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be read.")] = False,
    filtering: FilterOptions,
    reading: ReadOptions,
    text: TextOptions,
    job: ClusterOptions,
) -> None:
    """Ingest, filter and export in one go.

    Example: blackgram run posts.csv --out filtered.parquet
    """
    settings = vars(filtering) | vars(reading) | vars(text)
    if dry_run:
        return _dry_run(job, sources, out=out, corpus=corpus, replace=replace, **settings)
    with progress_bar() as progress:
        result = job.open(progress).run(
            *sources, out=out, corpus=corpus, name=name, replace=replace, **settings
        )
    summaries.print_ingest(result.ingest)
    summaries.print_filter(result.filter)
    if result.export:
        summaries.print_export(result.export)
    summaries.print_next_steps(
        job.db, *AFTER_FILTER, "train --name first" if out else "export filtered.parquet"
    )


def ingest(
    sources: Sources,
    *,
    corpus: Corpus = DEFAULT_CORPUS,
    replace: Annotated[bool, Option("--replace", help="Start the corpus anew.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be read.")] = False,
    reading: ReadOptions,
    text: TextOptions,
    job: ClusterOptions,
) -> None:
    """Add documents to a corpus, as sentences and tokens.

    Example: blackgram ingest posts.csv --author-column blogger
    """
    if dry_run:
        return _dry_run(job, sources, corpus=corpus, replace=replace, **vars(reading), **vars(text))
    with progress_bar() as progress:
        result = job.open(progress).ingest(
            *sources, corpus=corpus, replace=replace, **vars(reading), **vars(text)
        )
    summaries.print_ingest(result)
    summaries.print_next_steps(job.db, f"filter{summaries.corpus_flag(corpus)}")


def _dry_run(job: JobOptions, sources: list[str], **arguments: Any) -> None:
    from .preview import print_preview

    print_preview(job.open().preview(*sources, **arguments))


def filter(
    *,
    corpus: Annotated[
        str | None,
        Option(metavar="NAME", help="The corpus.", show_default="reference, or the one in use"),
    ] = None,
    name: Name = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite a run of this name.")] = False,
    filtering: FilterOptions,
    job: ClusterOptions,
) -> None:
    """Find each author's black n-grams, and the sentences that hold them.

    Example: blackgram filter --ratio 0.2 --scope author --name gentle
    """
    with progress_bar() as progress:
        result = job.open(progress).filter(corpus, name=name, replace=replace, **vars(filtering))
    summaries.print_filter(result)
    summaries.print_next_steps(job.db, *AFTER_FILTER, "export filtered.parquet")


def export(
    file: Annotated[Path, Argument(metavar="FILE", help="A .parquet, .jsonl or .csv file.")],
    *,
    arm: Annotated[
        Arm,
        Option(
            help="filtered: the kept sentences. raw: all. random: less as many sentences as the "
            "filter took, drawn at random. removed: only those that it took. "
            "distorted: all, with rare words and numbers masked."
        ),
    ] = "filtered",
    run: Run = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Take this corpus's latest run.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Of the random arm.")] = 0,
    distortion: DistortionOptions,
    job: JobOptions,
) -> None:
    """Write the documents, with the removed sentences cut out, to a file.

    Example: blackgram export control.jsonl --arm random
    """
    with progress_bar() as progress:
        result = job.open(progress).export(
            file, arm=arm, run=run, corpus=corpus, seed=seed, **vars(distortion)
        )
    summaries.print_export(result)


COMMANDS = [run, ingest, filter, export]
