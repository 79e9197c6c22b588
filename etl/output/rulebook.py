"""All that `apply` needs of a stored run, in files that tasks read without the database."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import polars as pl

from ... import sql
from ...files import written_whole
from ...settings import digest
from ...settings.etl import TextSettings
from ...sql import Connection
from ..clean.new_text import stored_vocabulary
from ..clean.spans import RARE_RANK, keyed
from ..clean.vocabulary import Vocabulary
from ..store.runs import Run, text_settings_of
from ..tasks.exchange import literal_paths, write_frame

_TABLES = ("rules", "named", "clues", "furniture", "notes")


@dataclass(frozen=True)
class Rulebook:
    folder: Path
    run: Run
    text: TextSettings
    digest: str  # of all that it says
    bare_vocabulary: Vocabulary  # whose words are in a file

    @classmethod
    def write(cls, connection: Connection, run: Run, folder: Path) -> Self:
        keys = {"run_key": run.key, "level_set": run.level_set, "corpus_key": run.corpus_key}
        text = text_settings_of(connection, run)
        authors = sql.frame(connection, "output/apply/known_authors", **vars(run))
        sql.run(connection, "runs/overrides/rules", **keys, authors=["", *authors["author"]])
        said = digest(sql.row(connection, "output/apply/digest", **keys), text, run.settings)
        with ExitStack() as stack:
            files = {one: str(stack.enter_context(written_whole(folder / one))) for one in _TABLES}
            sql.run(connection, "output/apply/write_rules", **keys, **files, rare_rank=RARE_RANK)
        vocabulary = stored_vocabulary(connection, run, text["lang"])
        book = cls(folder, run, text, said, replace(vocabulary, words=vocabulary.words.clear()))
        clues = keyed(sql.frame(connection, "output/apply/clues", **book.tables))
        for name, frame in {"authors": authors, "words": vocabulary.words, "keys": clues}.items():
            write_frame(frame, folder / name)
        return book

    @property
    def tables(self) -> dict[str, str]:
        return dict(zip(_TABLES, literal_paths(self.folder / one for one in _TABLES), strict=True))

    @property
    def authors(self) -> pl.DataFrame:
        """The corpus's. One `is_seen` if the run learned from their text."""
        return self._read("authors")

    @property
    def clues(self) -> pl.DataFrame:
        return self._read("keys")

    @property
    def vocabulary(self) -> Vocabulary:
        return replace(self.bare_vocabulary, words=self._read("words"))

    def _read(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.folder / name, glob=False)
