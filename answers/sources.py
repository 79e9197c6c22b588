"""The texts that an answer is about: from files and frames, a stored corpus or a kept case."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeGuard

import polars as pl

from .. import sql
from ..errors import BlackgramError
from ..etl.ingest.intake import Intake
from ..etl.readers import Batch, Request, Source, read_batches
from ..etl.readers.columns import listed
from ..etl.readers.frames import StoredTexts
from ..etl.readers.subsets import known_and_unknown
from ..etl.store.corpora import Corpus, stored_corpora
from ..etl.store.warehouse import Warehouse
from ..files import user_path
from ..notices import Notices
from ..settings import resolved
from ..settings.etl import WHOSE_WORDS, ReadSettings
from .documents import PLAIN_TEXT, without_repeats

Sources = Source | list[Source]
STORED_AT_ONCE = 2000


def as_list(sources: Sources) -> list[Source]:
    return sources if type(sources) is list else [sources]


def is_on_disk(source: object) -> bool:
    """Unlike a table, a record or a corpus's name."""
    return isinstance(source, str | os.PathLike) and os.path.lexists(user_path(source))


def is_name(source: object) -> TypeGuard[str]:
    """A file of the same name wins over anything that is stored."""
    return isinstance(source, str) and source != "-" and not is_on_disk(source)


@dataclass(frozen=True)
class Reader:
    """Reads a job's texts, and keeps what it has to tell and what it read in each role."""

    warehouse: Warehouse
    notices: Notices = field(default_factory=Notices)
    texts: dict[str, pl.DataFrame] = field(default_factory=dict)

    def numbered(
        self, sources: Sources, settings: Mapping[str, Any], **how: Any
    ) -> Iterator[pl.DataFrame]:
        """Every row, with or without an author. One that has no id gets its number, from 1."""
        n_read = 0
        for batch in self._batches(sources, settings, need_author=False, **how):
            number = (pl.int_range(pl.len()) + n_read + 1).cast(pl.String)
            yield batch.documents.with_columns(
                pl.col("doc_id").replace("", None).fill_null(number),
                pl.col("author").replace("", None),
                pl.col("text").fill_null(""),
            )
            n_read += batch.documents.height
        if not n_read:
            raise BlackgramError("The source has no rows.\nGive it at least one text.")

    def unlabelled(self, role: str, sources: Sources, settings: Mapping[str, Any]) -> pl.DataFrame:
        """doc_id and text of the rows that the role's own condition selects."""
        own = {"author_column": None, "author_pattern": None, "where": settings[f"{role}_where"]}
        how = {"flag": f"--{role}-where", "uses_authors": False}
        batches = self.numbered(self._of_role(sources, role), {**settings, **own}, **how)
        self.texts[role] = pl.concat(batches).drop("author")
        return self.texts[role]

    def labelled(self, role: str, sources: Sources, settings: Mapping[str, Any]) -> pl.DataFrame:
        """doc_id, author, text and group of the rows that have both an author and a text."""
        group_by, frames, authors = settings["group_by"], [], set[str]()
        columns: dict[str, None] = {}

        def as_read() -> Iterator[Batch]:
            for batch in self._batches(self._of_role(sources, role), settings, need_author=True):
                authors.update(batch.documents["author"].drop_nulls().unique())
                yield batch

        for batch in Intake(self.notices).complete(as_read()):
            columns |= dict.fromkeys(batch.other_columns.columns)
            group = _group_of(batch, group_by or batch.columns.work)
            frames.append(batch.documents.with_columns(group=group))
        if group_by not in (None, "doc_id", *columns):
            raise BlackgramError(
                f"The texts have no column {group_by}. Their other columns are: "
                f"{listed(list(columns))}.\nGive --group-by one of them."
            )
        self.texts[role] = pl.concat(frames)
        return without_repeats(self.texts[role].with_columns(PLAIN_TEXT), self.notices, authors)

    def stored(self, name: str) -> StoredTexts | None:
        """A corpus, or the texts that a case kept in one role, such as `federalist/known`."""
        if not self.warehouse.path.exists():
            return None
        with self.warehouse.read() as connection:
            corpora = stored_corpora(connection)
            if name in corpora:
                work = "work" if corpora[name].settings["chunk_tokens"] else None
                return StoredTexts(f"the corpus {name}", self._parts(corpora[name]), work)
            if name in sql.frame(connection, "answers/cases/sets")["name"]:
                rows = sql.frame(connection, "answers/cases/texts", name=name)
                return StoredTexts(name, [rows], "group")
        if corpora and not set(name) & set("./\\"):
            raise BlackgramError(
                f"{name} is neither a file nor a corpus.\n"
                f"Give a path, or one of: {listed(list(corpora))}."
            )
        return None

    def _parts(self, corpus: Corpus) -> Iterator[pl.DataFrame]:
        structure = json.dumps({"doc_id": "VARCHAR"} | corpus.column_types)
        with self.warehouse.read() as connection:
            rows = sql.relation(
                connection, "answers/texts", corpus_key=corpus.key, structure=structure
            )
            with rows.to_arrow_reader(STORED_AT_ONCE) as reader:
                yield from map(pl.DataFrame, reader)

    def _batches(
        self, sources: Sources, settings: Mapping[str, Any], need_author: bool, **how: Any
    ) -> Iterator[Batch]:
        found = [(is_name(one) and self.stored(one)) or one for one in as_list(sources)]
        for one in found:
            if isinstance(one, StoredTexts) and one.work == "work":
                _check_passages(one.name, settings.get("where") or "")
        is_stored = all(isinstance(one, StoredTexts) for one in found)
        reading = resolved(ReadSettings, settings, dict.fromkeys(WHOSE_WORDS * is_stored, False))
        request = Request(reading, need_author, is_evidence=True, notices=self.notices)
        return read_batches(found, request, **how)

    def _of_role(self, sources: Sources, role: str) -> list[Source]:
        """A folder that holds both of stylo's sets stands for the one in this role."""
        chosen: list[Source] = []
        for source in as_list(sources):
            is_folder = is_on_disk(source) and user_path(source).is_dir()
            if is_folder and (sets := known_and_unknown(user_path(source))):
                chosen += (folders := sets[role == "unknown"])
                named = listed(list(map(str, folders)))
                self.notices.add("subset", f"The {role} texts are those in {named}.")
            else:
                chosen.append(source)
        return chosen


def _check_passages(corpus: str, where: str) -> None:
    if "doc_id" in where.lower() and "#" not in where:
        raise BlackgramError(
            f"The documents of {corpus} are passages, with ids like 7#0001.\n"
            "To select a whole text by its id, write work in the place of doc_id."
        )


def _group_of(batch: Batch, group_by: str | None) -> pl.Expr | pl.Series:
    if group_by not in batch.other_columns.columns:
        return pl.lit(None, pl.String)
    column = batch.other_columns[str(group_by)]
    if column.dtype.is_nested():
        raise BlackgramError(
            f"Column {group_by} holds lists or objects.\nGive --group-by a column of plain values."
        )
    return column.cast(pl.String).str.strip_chars().replace("", None)
