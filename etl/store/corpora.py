"""Finding a stored corpus by its name."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from ... import sql
from ...errors import BlackgramError
from ...settings import as_stored, resolved
from ...settings.etl import DEFAULT_CORPUS, WHOSE_WORDS, ApplySettings, TextSettings
from ...sql import Connection
from ..readers.features import Shape


class Origin(TypedDict, total=False):
    """Each is None unless it holds for all of a corpus."""

    shape: Shape | None
    given: dict[str, Any] | None  # the paths and the reading flags


@dataclass(frozen=True)
class Corpus:
    name: str
    key: int
    settings: TextSettings
    column_types: dict[str, str]
    fingerprint: str
    last_doc_key: int
    n_authors: int
    n_documents: int
    n_sentences: int
    n_tokens: int
    reading: ApplySettings = field(compare=False, repr=False)  # the flags that it was given

    @classmethod
    def unstored(cls, name: str, settings: TextSettings) -> "Corpus":
        """An empty one, with a key that no stored row has."""
        return cls(name, 0, settings, {}, "", 0, 0, 0, 0, 0, {})

    @property
    def totals(self) -> dict[str, Any]:
        return {name: total for name, total in vars(self).items() if name.startswith("n_")}

    def reading_for(self, given: Mapping[str, Any]) -> Any:
        """Whose words count in more of its rows: as before, unless a flag says otherwise."""
        return {
            name: self.reading.get(name) if given.get(name) is None else given[name]
            for name in WHOSE_WORDS
        }

    def check_filterable(self) -> None:
        if self.n_authors < 2:
            raise BlackgramError(
                f"The corpus {self.name} has only one author, and an n-gram can give an author "
                "away only among others.\nAdd texts by a second author, or check --author-column."
            )


def stored_corpora(connection: Connection) -> dict[str, Corpus]:
    corpora = {}
    for found in sql.rows(connection, "store/corpora/list"):
        found["settings"] = resolved(TextSettings, found)
        found["column_types"] = json.loads(found["column_types"])
        found["reading"] = json.loads(found["reading"])
        corpora[found["name"]] = sql.as_record(Corpus, found)
    return corpora


def find_corpus(connection: Connection, name: str | None) -> Corpus:
    """Without a name: `reference`, or failing that the latest run's corpus, or the only one."""
    corpora = stored_corpora(connection)
    if name is None:
        likely = [DEFAULT_CORPUS, sql.row(connection, "store/corpora/obvious")["corpus"]]
        name = next((one for one in likely if one in corpora), DEFAULT_CORPUS)
    if name in corpora:
        return corpora[name]
    if not corpora:
        raise BlackgramError("The database has no corpus.\nAdd one with `blackgram ingest SOURCE`.")
    raise BlackgramError(
        f"There is no corpus named {name}. The corpora are: {', '.join(corpora)}.\n"
        "Name one with --corpus."
    )


def check_unchanged(connection: Connection, corpus: Corpus) -> None:
    """For a job that has let go of the database since it found the corpus."""
    if stored_corpora(connection).get(corpus.name) != corpus:
        raise changed_meanwhile(f"The corpus {corpus.name}")


def changed_meanwhile(what: str) -> BlackgramError:
    return BlackgramError(
        f"{what} was changed or dropped while this command ran, so its result was not stored.\n"
        "Run it again."
    )


def add_corpus(connection: Connection, name: str, settings: TextSettings) -> None:
    sql.run(
        connection, "store/corpora/add", corpus=name, settings=as_stored(TextSettings, settings)
    )


def set_reading(
    connection: Connection, corpus_key: int, reading: ApplySettings, origin: Origin
) -> None:
    written = {"reading": json.dumps(reading, sort_keys=True), "origin": json.dumps(origin)}
    sql.run(connection, "store/corpora/set_reading", corpus_key=corpus_key, **written)


def origin_of(connection: Connection, corpus_key: int) -> Origin:
    return json.loads(sql.row(connection, "store/corpora/row", corpus_key=corpus_key)["origin"])


def add_sources(connection: Connection, corpus: Corpus, files: Iterable[Path]) -> None:
    paths = [bytes(file.resolve()).decode(errors="replace") for file in files]
    sql.run(connection, "store/corpora/add_sources", corpus_key=corpus.key, paths=paths)
