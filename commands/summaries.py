"""What the ETL commands say when they end."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from ..settings.resources import DEFAULT_DATABASE
from ..wording import counted, some
from .options import Job
from .output import say, warn

if TYPE_CHECKING:
    from ..etl.ingest.fill import IngestResult
    from ..etl.output.apply import ApplyResult
    from ..etl.output.export import ExportResult
    from ..etl.runs.summary import FilterResult

MOST_NAMED = 10


def print_ingest(result: "IngestResult") -> None:
    warn(result.warnings)
    stored = f", {result.n_already_stored:,} already stored" if result.n_already_stored else ""
    read = counted(result.n_rows, "row")
    say(f"Read {read} in {result.seconds:.1f} s: {result.n_new:,} new{stored}.")
    if result.n_relabelled:
        say(f"Rows of rare authors that took the fallback column's label: {result.n_relabelled:,}.")
    if 0 < len(result.new_authors) < result.n_authors:
        say(f"New authors: {some(result.new_authors, MOST_NAMED)}")
    column = f" (the column {result.label})" * (result.label != "author")
    say(
        f"The corpus {result.corpus} has {counted(result.n_documents, 'document')} by "
        f"{counted(result.n_authors, 'author')}{column}: "
        f"{counted(result.n_sentences, 'sentence')}, {counted(result.n_tokens, 'token')}."
    )


def print_filter(result: "FilterResult") -> None:
    warn(result.warnings)
    buckets = f" from {counted(result.n_buckets, 'bucket')}" * bool(result.n_buckets)
    ngrams = counted(result.n_black_ngrams, "black n-gram")
    say(f"The run {result.name} has {ngrams}{buckets} ({result.seconds:.1f} s).")
    say(f"It used {result.rule}.")
    _print_removed(result)
    set_aside = {
        "Sentences of shared furniture": result.n_furniture,
        "Near-copies of other documents": result.n_copies,
    }
    for what, count in set_aside.items():
        if count:
            say(f"{what} among those: {count:,}.")
    if result.n_overrides:
        verb = "cut into" if result.n_masked else "removed"
        say(
            f"That is after {counted(result.n_overrides, 'override')}, which {verb} "
            f"{counted(result.n_forced, 'more sentence')} and spared {result.n_spared:,}."
        )
    say(result.leak, "bold")
    if result.choice:
        say(result.choice)


def print_apply(result: "ApplyResult") -> None:
    warn(result.warnings)
    documents = counted(result.n_documents, "document")
    say(f"Applied the run {result.run} to {documents} in {result.seconds:.1f} s.")
    _print_removed(result)
    skipped = f" {result.n_skipped:,} of the {result.n_files:,} files were finished before."
    say(f"Wrote the kept text to {result.path}.{skipped * bool(result.n_skipped)}")


def _print_removed(result: "FilterResult | ApplyResult") -> None:
    if result.n_masked:
        say(
            f"Masked {counted(result.n_masked_tokens, 'token')} "
            f"({result.n_masked_tokens / result.n_tokens:.1%}) "
            f"within {counted(result.n_masked, 'sentence')}."
        )
    sentences, tokens = result.n_removed, result.n_removed_tokens
    say(
        f"Removed {counted(sentences, 'sentence')} ({sentences / result.n_sentences:.1%}) and "
        f"{counted(tokens, 'token')} ({tokens / result.n_tokens:.1%}); "
        f"emptied {counted(result.n_emptied, 'document')}."
    )


def print_export(result: "ExportResult") -> None:
    warn(result.warnings)
    emptied = f", leaving out {result.n_emptied:,} with no text left" if result.n_emptied else ""
    say(
        f"Wrote {counted(result.n_documents, 'document')} ({counted(result.n_tokens, 'token')}) "
        f"to {result.path}{emptied}."
    )


def print_next_steps(job: Job, *commands: str) -> None:
    database = job.get("db", Path(DEFAULT_DATABASE))
    is_default = database == Path(os.environ.get("BLACKGRAM_DB") or DEFAULT_DATABASE)
    flag = "" if is_default else f" --db {shlex.quote(str(database))}"
    say("\nNext:", "bold")
    for command in commands:
        say(f"  blackgram {command}{flag}")


def print_written(format: str, *paths: Path | None) -> None:
    if written := [str(path) for path in paths if path]:
        say(f"Wrote {' and '.join(written)}.", beside=format)
