"""`apply` on many files, each of which a task reads and writes by itself.

A task leaves a *receipt*, which says whose its files are, and whether they are finished. Receipts
are kept outside the output's folder, where they would stop Polars from reading it.
"""

import json
import time
from collections import Counter
from collections.abc import Collection, Sequence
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
        return digest(self.settings, self.source.name, source, list(map(_stamp, self.outputs)))

    def read_receipt(self) -> dict[str, Any]:
        """An empty one, if it was for another source."""
        found = json.loads(self.receipt.read_text()) if self.receipt.exists() else {}
        return found if found.get("source") == str(self.source.path.resolve()) else {}

    def write_receipt(self, is_writing: bool = False, **contents: Any) -> None:
        stamps = self.read_receipt().get("stamps", {}) | {
            str(one): _stamp(one) for one in self.outputs
        }
        whose = {"source": str(self.source.path.resolve()), "stamps": stamps}
        with written_whole(self.receipt) as path:
            path.write_text(json.dumps(whose | {"is_writing": is_writing} | contents))

    @property
    def is_finished(self) -> bool:
        """And the source, the settings and the output have not changed since."""
        return self.read_receipt().get("state") == self.state(_stamp(self.source.path))

    def check_owned(self) -> None:
        """The user never typed these names, and other folders' files often have the same."""
        receipt = self.read_receipt()
        stamps = receipt.get("stamps", {})
        for path in filter(Path.exists, self.outputs):
            is_unfinished = receipt.get("is_writing") and str(path) in stamps
            if stamps.get(str(path)) != _stamp(path) and not is_unfinished:
                raise BlackgramError(
                    f"{as_text(path)} would be overwritten, and is not known to be an unchanged "
                    f"output of {as_text(self.source.path)}.\n"
                    "Name another folder, or add --replace."
                )


def apply_to_files(
    warehouse: Warehouse,
    sources: Sequence[Source],
    out: Path,
    reasons: Path | None,
    run_name: str | None,
    reading: ApplySettings,
    progress: Progress,
    replace: bool,
) -> ApplyResult:
    started, notices = time.perf_counter(), Notices()
    files = _by_output([one for source in sources for one in table_files(source, notices)], out)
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
                out.resolve() / name,
                reasons and reasons.resolve() / name,
                receipts / digest(name),
                settings,
            )
            for name, source in files.items()
        ]
        left = [part for part in parts if not part.is_finished]
        for part in [] if replace else left:
            part.check_owned()
        for path in (one for part in left for one in (*part.outputs, part.receipt)):
            path.parent.mkdir(parents=True, exist_ok=True)
        with workers_for(warehouse, job, settings, progress) as workers:
            work = partial(_apply, book, reading, workers.folder, workers.task_memory)
            outcomes = workers.each("Applying", work, left, len(parts))
    empty = {part: why for part, why in zip(left, outcomes, strict=True) if why}
    if len(empty) == len(parts):
        raise BlackgramError(
            f"No file gives any rows. {as_text(left[0].source.name)}: {outcomes[0]}"
        )
    result = _totals(book.run, [part for part in parts if part not in empty], notices)
    _clear_empty(list(empty), notices)
    for folder in filter(None, (out, reasons)):
        _note_others(folder, files, notices)
    return ApplyResult(
        out,
        _table=None,
        _features={},
        **result,
        seconds=time.perf_counter() - started,
        n_files=len(parts),
        n_skipped=len(parts) - len(left),
    )


def _by_output(files: list[TableFile], out: Path) -> dict[Path, TableFile]:
    """An output has its source's name, and its format if that can be written."""
    named: dict[Path, TableFile] = {}
    for file in files:
        suffix = _WRITTEN_AS.get(format_of(file.path), ".parquet")
        name = without_compression(file.name).with_suffix(suffix)
        if (other := named.setdefault(name, file)) != file:
            raise BlackgramError(
                f"{as_text(other.path)} and {as_text(file.path)} would both be written to "
                f"{as_text(out / name)}.\nRename one, or give the folder that holds them both."
            )
    return named


def _apply(
    book: Rulebook, reading: ApplySettings, folder: Path, memory: int, part: Part
) -> str | None:
    """Returns why the file gives no rows, if it gives none."""
    source = _stamp(part.source.path)  # first, in case it changes meanwhile
    discard_partials(part.receipt)
    part.write_receipt(is_writing=True)  # so that a rerun knows the files of one that is killed
    with TemporaryDirectory(dir=folder) as own:
        limit = f"{2 * memory // 10**6}MB"
        blank = Warehouse.at(Path(own, "blank.duckdb"), threads=1, memory_limit=limit)
        try:
            with blank.created():
                done = apply_run(
                    blank, [part.source], part.out, part.reasons, book, reading, silent
                )
        except BlackgramError as error:
            part.write_receipt()
            if isinstance(error, NoRowsError):
                return str(error)
            name = as_text(part.source.name)
            raise error if name in error.cause else BlackgramError(f"{name}: {error}") from None
    part.write_receipt(
        **{name: getattr(done, name) for name in (*_COUNTS, "unknown_authors")},
        notices=[asdict(one) for one in done.notices if one.code != "unknown-authors"],
        state=part.state(source),
    )
    return None


def _totals(run: Run, parts: list[Part], notices: Notices) -> dict[str, Any]:
    counts, authors = Counter[str](), set[str]()
    for part in parts:
        if not part.is_finished:
            raise BlackgramError(
                f"{as_text(part.source.path)} or its output changed while it was applied.\n"
                "Run the command again: it skips the files that are finished."
            )
        receipt = part.read_receipt()
        counts.update({name: receipt[name] for name in _COUNTS})
        authors.update(receipt["unknown_authors"])
        notices.merge(Notice(**one) for one in receipt["notices"])
    notices += unknown_authors(run, names := sorted(authors))
    return {**counts, "run": run.name, "unknown_authors": names, "notices": notices}


def _clear_empty(parts: list[Part], notices: Notices) -> None:
    """What an earlier command made of them would pass for this one's."""
    for path in (one for part in parts for one in part.outputs):
        path.unlink(missing_ok=True)
    if names := [as_text(part.source.name) for part in parts]:
        cause = f"These files gave no rows, and so have no output: {some(names)}."
        notices.add("empty-files", cause, count=len(names))


def _note_others(folder: Path, names: Collection[Path], notices: Notices) -> None:
    found = (one.relative_to(folder) for one in files_under(folder))
    if others := sorted(as_text(one) for one in found if one not in names):
        notices.add(
            "other-files",
            f"{folder} also holds files that have no source here: {some(others)}.",
            "They were left as they are. Delete them if they are not to be read with the rest.",
            len(others),
        )


def _stamp(path: Path) -> list[int] | None:
    return [(found := path.stat()).st_size, found.st_mtime_ns] if path.exists() else None
