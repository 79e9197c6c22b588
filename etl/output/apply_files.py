"""`apply` on many files, each of which a task reads and writes by itself.

A task leaves a *receipt* for its file. Receipts are kept outside the output's folder, where they
would stop Polars from reading it.
"""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import BlackgramError, NoRowsError
from ...files import discard_partials, written_whole
from ...notices import Notice, Notices
from ...progress import Progress, silent
from ...settings import digest
from ...settings.etl import ApplySettings
from ...wording import some
from ..readers import Source, source_files
from ..readers.folders import files_under
from ..readers.sources import TableFile, table_files
from ..readers.streams import as_text, format_of, without_compression
from ..store.runs import Run, find_run
from ..store.warehouse import Warehouse, explained_exhaustion
from ..tasks.workers import staging_folder, workers_for
from .apply import ApplyResult, apply_run, unknown_authors
from .rulebook import Rulebook
from .table_files import FORMATS
from .targets import check_folders, protected_paths

_WRITTEN_AS = {".ndjson": ".jsonl", ".json": ".jsonl"} | {one: one for one in FORMATS}
_COUNTS = (
    *("n_documents", "n_sentences", "n_tokens", "n_emptied"),
    *("n_removed", "n_removed_tokens", "n_masked", "n_masked_tokens"),
)


@dataclass(frozen=True)
class Part:
    source: TableFile
    out: Path
    reasons: Path | None
    receipt: Path
    settings: str  # a digest of all else that the output depends on

    @property
    def outputs(self) -> list[Path]:
        return [one for one in (self.out, self.reasons) if one]

    def state(self, source: list[int] | None) -> str:
        return digest(self.settings, self.source, source, [_stamp(one) for one in self.outputs])

    def finished(self) -> dict[str, Any] | None:
        """Its receipt, unless the source, the settings or the output have changed since."""
        found = json.loads(self.receipt.read_text()) if self.receipt.exists() else {}
        return found if found.get("state") == self.state(_stamp(self.source.path)) else None


def apply_to_files(
    warehouse: Warehouse,
    sources: Sequence[Source],
    out: Path,
    reasons: Path | None,
    run_name: str | None,
    reading: ApplySettings,
    progress: Progress,
) -> ApplyResult:
    started, files = time.perf_counter(), _by_output(sources, out)
    job = f"apply-{digest(out.resolve())}"
    kept_in = warehouse.resources["work_dir"] or f"{warehouse.path}.applied"
    receipts = Path(kept_in).absolute() / f"receipts-{digest(out.resolve())}"
    with explained_exhaustion(), staging_folder(warehouse, job) as staged:
        with warehouse.read() as connection:
            protected = [*protected_paths(warehouse, connection), *source_files(sources)]
            check_folders(out, reasons, files, protected)
            book = Rulebook.write(connection, find_run(connection, run_name), staged)
        settings = digest(version("blackgram"), book.digest, book.run.reading, reading)
        parts = [
            Part(
                source,
                out.absolute() / name,
                reasons and reasons.absolute() / name,
                receipts / digest(name),
                settings,
            )
            for name, source in files.items()
        ]
        left = [part for part in parts if part.finished() is None]
        for path in (one for part in left for one in (*part.outputs, part.receipt)):
            path.parent.mkdir(parents=True, exist_ok=True)
        with workers_for(warehouse, job, settings, progress) as workers:
            work = partial(_apply, book, reading, workers.folder, workers.task_memory)
            workers.each("Applying", work, left, len(parts))
    result = _totals(book.run, parts)
    if others := sorted({one.relative_to(out) for one in files_under(out)} - set(files)):
        result["notices"].add(
            "other-files",
            f"{out} also holds files that have no source here: {some(list(map(as_text, others)))}.",
            "They were left as they are. Delete them if they are not to be read with the rest.",
            len(others),
        )
    return ApplyResult(
        out,
        _table=None,
        _features={},
        **result,
        seconds=time.perf_counter() - started,
        n_files=len(parts),
        n_skipped=len(parts) - len(left),
    )


def _by_output(sources: Sequence[Source], out: Path) -> dict[Path, TableFile]:
    """An output has its source's name, and its format if that can be written."""
    named: dict[Path, TableFile] = {}
    for source in sources:
        if (files := table_files(source)) is None:
            raise BlackgramError(
                f"{out} names a folder, which takes sources that are Parquet, JSONL or CSV files.\n"
                f"For any other, end the name in {', '.join(FORMATS)}."
            )
        for file in files:
            suffix = _WRITTEN_AS.get(format_of(file.path), ".parquet")
            name = without_compression(file.name).with_suffix(suffix)
            if (other := named.setdefault(name, file)) != file:
                raise BlackgramError(
                    f"{as_text(other.path)} and {as_text(file.path)} would both be written to "
                    f"{as_text(out / name)}.\nRename one, or give the folder that holds them both."
                )
    return named


def _apply(book: Rulebook, reading: ApplySettings, folder: Path, memory: int, part: Part) -> None:
    source = _stamp(part.source.path)  # first, in case it changes meanwhile
    for path in (*part.outputs, part.receipt):
        discard_partials(path)
        path.unlink(missing_ok=True)  # so that no other run's text outlasts a failure
    with TemporaryDirectory(dir=folder) as own:
        blank = Warehouse.at(
            Path(own, "blank.duckdb"), threads=1, memory_limit=f"{2 * memory // 10**6}MB"
        )
        try:
            with blank.created():
                done = apply_run(
                    blank, [part.source], part.out, part.reasons, book, reading, silent
                )
            receipt = {name: getattr(done, name) for name in (*_COUNTS, "unknown_authors")}
            receipt["notices"] = [asdict(one) for one in done.notices]
        except NoRowsError as error:
            receipt = {"emptiness": str(error)}
        except BlackgramError as error:
            name = as_text(part.source.name)
            raise error if name in error.cause else BlackgramError(f"{name}: {error}") from None
    with written_whole(part.receipt) as path:
        path.write_text(json.dumps(receipt | {"state": part.state(source)}))


def _totals(run: Run, parts: list[Part]) -> dict[str, Any]:
    counts, authors, notices, empty = Counter[str](), set[str](), Notices(), {}
    for part in parts:
        if (receipt := part.finished()) is None:
            raise BlackgramError(
                f"{as_text(part.source.path)} or its output changed while it was applied.\n"
                "Run the command again: it skips the files that are finished."
            )
        if "emptiness" in receipt:
            empty[as_text(part.source.name)] = receipt["emptiness"]
            continue
        counts.update({name: receipt[name] for name in _COUNTS})
        authors.update(receipt["unknown_authors"])
        notices.merge(
            Notice(**one) for one in receipt["notices"] if one["code"] != "unknown-authors"
        )
    if len(empty) == len(parts):
        raise BlackgramError(next(iter(empty.values())))
    if empty:
        cause = f"These files gave no rows, and so have no output: {some(list(empty))}."
        notices.add("empty-files", cause, count=len(empty))
    notices += unknown_authors(run, names := sorted(authors))
    return {**counts, "run": run.name, "unknown_authors": names, "notices": notices}


def _stamp(path: Path) -> list[int] | None:
    return [(found := path.stat()).st_size, found.st_mtime_ns] if path.exists() else None
