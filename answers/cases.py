"""A case: a question that is kept in the database, with its texts, its files and its answers."""

import hashlib
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from .. import sql
from ..errors import BlackgramError
from ..etl.readers import source_files
from ..etl.readers.streams import as_text
from ..etl.store.drop import DropResult
from ..etl.store.names import check_known
from ..etl.store.warehouse import Warehouse
from ..files import user_path
from ..settings import as_arguments, check_name, declared, digest, flag_of
from ..settings.answers import CaseSettings
from ..settings.etl import WHOSE_WORDS, ReadSettings
from ..sql import Connection
from .provenance import hash_of, versions
from .sources import Reader, Sources, as_list, is_name, is_on_disk

FILE_COLUMNS = {"role": str, "path": str, "sha256": str, "n_bytes": int}
# These say how to find the texts in their sources, which kept texts have no need of.
_OF_SOURCES = {*declared(ReadSettings), "known_where", "unknown_where", "group_by"} - {*WHOSE_WORDS}


@dataclass(frozen=True)
class Case:
    name: str
    kind: str  # the command
    command: str
    identity: str
    files: pl.DataFrame
    reader: Reader
    replace: bool

    @classmethod
    def opened(
        cls,
        kind: str,
        model: str | Path,
        sources: Mapping[str, Sources],
        given: Mapping[str, Any],
        reader: Reader,
    ) -> "Case":
        """Once the `sources` of each role are read. A name in use is refused before the work."""
        check_name("--name", name := given["name"])
        sources = {role: as_list(one) for role, one in sources.items() if one is not None}
        command = _command(kind, name, model, sources, given, reader)
        texts = {role: hash_of(rows) for role, rows in reader.texts.items()}
        identity = digest(command, texts, versions())
        files = pl.DataFrame(list(_files(sources)), FILE_COLUMNS, orient="row")
        case = cls(name, kind, command, identity, files, reader, bool(given.get("replace")))
        reader.warehouse.require_folder()
        if reader.warehouse.path.exists():
            with reader.warehouse.read() as connection:
                case._is_kept(connection)
        return case

    def keep(self, model: str, warnings: list[str], **results: pl.DataFrame) -> None:
        """`results` are rows of the views of those names. The same case again keeps its date."""
        texts = pl.concat(
            (
                rows.with_row_index("place").with_columns(role=pl.lit(role))
                for role, rows in self.reader.texts.items()
            ),
            how="diagonal",
        )
        facts = {"model": model, "versions": versions(), "warnings": warnings}
        # A model or the default calibration may have changed under the same name.
        answers = digest(
            [rows.with_columns(cs.float().round(6)).rows() for rows in results.values()]
        )
        facts["identity"] = self.identity + answers
        with self.reader.warehouse.write(create=True) as connection:
            if self._is_kept(connection, answers):
                return
            connection.register("files", self.files.to_arrow())
            connection.register("texts", texts.to_arrow())
            for step in ("delete", "add"):
                values = vars(self) | facts | {"created_at": sql.utc_now()}
                sql.run(connection, f"answers/cases/{step}", **values)
            for view, rows in results.items():
                if rows.height:
                    connection.register("found", rows.to_arrow())
                    sql.run(connection, f"answers/cases/add_{view}", name=self.name)

    def _is_kept(self, connection: Connection, answers: str = "") -> bool:
        stored = None if self.replace else _stored_cases(connection).get(self.name)
        if stored is not None and not stored.startswith(self.identity + answers):
            raise BlackgramError(
                f"There is already a case named {self.name}, with other texts, settings, "
                "versions or answers.\nGive another --name, or overwrite that case with --replace."
            )
        return stored is not None


def drop_case(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    """Nothing depends on a case."""
    with warehouse.write() as connection:
        check_known("case", name, list(_stored_cases(connection)))
        sql.run(connection, "answers/cases/delete", name=name)
    return DropResult([f"case {name}"])


def _stored_cases(connection: Connection) -> dict[str, str]:
    return dict(sql.run(connection, "answers/cases/list").fetchall())


def _files(sources: Mapping[str, list[Any]]) -> Iterator[tuple[str, str, str, int]]:
    for role, given in sources.items():
        for path in filter(Path.is_file, source_files(list(filter(is_on_disk, given)))):
            with path.open("rb") as file:
                hashed = hashlib.file_digest(file, "sha256").hexdigest()
            yield role, as_text(path), hashed, path.stat().st_size


def _command(
    kind: str,
    name: str,
    model: str | Path,
    sources: Mapping[str, list[Any]],
    given: Mapping[str, Any],
    reader: Reader,
) -> str:
    """It runs from any folder, and writes nothing. Where a source cannot be named again, such as a
    frame or a pipe, it reads the texts that the case keeps."""
    flags = {
        key: value
        for key, value in given.items()
        if value is not None and key not in declared(CaseSettings)
    }
    is_lasting = all(_lasts(one) for role in sources.values() for one in role)
    has_lists = kind == "verify" and any(sources.get(role, [])[1:] for role in ("known", "unknown"))
    if has_lists or not is_lasting:
        sources = {**sources, **{role: [f"{name}/{role}"] for role in reader.texts}}
        flags = {key: value for key, value in flags.items() if key not in _OF_SOURCES}
    words = ["blackgram", kind]
    for role, named in sources.items():
        flag = {"calibration": "--calibrate-on"}.get(role, flag_of(role) * (kind == "attribute"))
        words += [*[flag] * bool(flag), *map(_as_argument, named)]
    for key, value in flags.items():
        if value is not False or key in ("quoting", "ngrams", "open_set", *WHOSE_WORDS):
            words += as_arguments(key, value)
    database = as_text(reader.warehouse.path.absolute())
    return " ".join(map(_quoted, [*words, "--model", _as_argument(model), "--db", database]))


def _quoted(word: str) -> str:
    """A condition's single quotes read better within double ones."""
    return f'"{word}"' if "'" in word and not set(word) & set('"$`!\\') else shlex.quote(word)


def _lasts(source: Any) -> bool:
    """Whether a printed word will name it again. Another case's texts go with that case."""
    if not is_on_disk(source):
        return is_name(source) and "/" not in source
    path = user_path(source).absolute()
    is_saved = (path.is_dir() or path.is_file()) and not path.is_relative_to("/dev")
    return is_saved and str(path).isprintable()


def _as_argument(source: str | Path) -> str:
    return as_text(user_path(source).absolute()) if is_on_disk(source) else str(source)
