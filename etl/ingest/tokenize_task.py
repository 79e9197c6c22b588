"""The tokenizing task: a batch of source rows in, their documents and sentences out."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...settings.etl import TextSettings
from ..tasks.exchange import write_frame
from ..text.documents import tokenize
from ..text.normal_forms import beyond_ascii, terms_of
from .staging import read_staged


@dataclass(frozen=True)
class TokenizeTask:
    staged: Path
    folder: Path
    batch: int
    settings: TextSettings

    @property
    def sentences_file(self) -> Path:
        return self.folder / f"sentences-{self.batch}.parquet"

    @property
    def output(self) -> Path:
        return self.folder / f"documents-{self.batch}.parquet"

    def __call__(self) -> None:
        documents, sentences = tokenize(read_staged(self.staged, self.batch), self.settings)
        sentences = (
            sentences.with_columns(spaced_tokens=pl.col("tokens").list.join(" "))
            .with_columns(non_ascii_terms=terms_of(beyond_ascii(pl.col("spaced_tokens"))))
            .drop("tokens")
        )
        for frame, path in ((sentences, self.sentences_file), (documents, self.output)):
            write_frame(frame.with_columns(batch=self.batch), path)
