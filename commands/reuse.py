"""The commands that use a stored run on new text, and that delete."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .options import ClusterOptions, DatabaseOptions, ReadOptions, Run, Sources
from .output import counted, progress_bar, say, warn


def apply(
    sources: Sources,
    *,
    out: Annotated[
        Path,
        Option(metavar="FILE", help="A .parquet, .jsonl or .csv file of kept and removed text."),
    ],
    reasons: Annotated[
        Path | None, Option(metavar="FILE", help="Also write why each sentence was removed.")
    ] = None,
    run: Run = None,
    reading: ReadOptions,
    job: ClusterOptions,
) -> None:
    """Filter new text by the same authors with a stored run. Nothing is learned or stored.

    Example: blackgram apply new-posts.csv --out new-filtered.parquet
    """
    with progress_bar() as progress:
        done = job.open(progress).apply(
            *sources, out=out, reasons=reasons, run=run, **vars(reading)
        )
    warn(done.warnings)
    documents = counted(done.n_documents, "document")
    say(f"Applied the run {done.run} to {documents} in {done.seconds:.1f} s.")
    say(
        f"Removed {counted(done.n_removed, 'sentence')} ({done.n_removed / done.n_sentences:.1%}) "
        f"and {counted(done.n_removed_tokens, 'token')} "
        f"({done.n_removed_tokens / done.n_tokens:.1%}); "
        f"emptied {counted(done.n_emptied, 'document')}."
    )
    say(f"Wrote the kept and the removed text to {done.path}.")


def drop(
    kind: Annotated[
        Literal["run", "model", "corpus"], Argument(metavar="KIND", help="run, model or corpus.")
    ],
    name: Annotated[str, Argument(metavar="NAME", help="As `blackgram status` shows it.")],
    *,
    force: Annotated[bool, Option("--force", help="Even if something depends on it.")] = False,
    database: DatabaseOptions,
) -> None:
    """Delete a filter run, a model or a corpus.

    Example: blackgram drop run gentle
    """
    say(f"Dropped {', '.join(database.open().drop(kind, name, force=force).dropped)}.")


COMMANDS = [apply, drop]
