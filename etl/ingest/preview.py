"""A dry run: what an ingest would read from some sources, with no database opened."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ...settings.etl import ReadSettings, TextSettings
from ...wording import tallies
from ..readers import Batch, Source, read_batches
from ..readers.emptiness import Emptiness
from ..text.sentences import split_sentences
from ..text.tokenizer import SPACE, check_language, is_written
from .scripts import language_advice

SAMPLED_AUTHORS = 3
SAMPLED_SENTENCES = 3
SAMPLED_CHARS = 50_000  # enough lines to tell whether a text is hard-wrapped


@dataclass(frozen=True)
class Preview:
    """Documents are the rows with an author and a text, before any is cut into passages."""

    sources: pl.DataFrame  # source, n_rows, author, text, doc_id, other_columns
    authors: pl.DataFrame  # author, n_documents, n_characters; those with the most text first
    sentences: pl.DataFrame  # author, doc_id, position, text, tokens: a few authors' first ones
    n_rows: int
    n_documents: int
    n_without_author: int
    n_without_text: int
    n_duplicate_ids: int
    n_duplicate_texts: int
    notes: tuple[str, ...]

    @property
    def warnings(self) -> list[str]:
        odd_rows = {
            "Rows with no author": self.n_without_author,
            "Rows with no text": self.n_without_text,
            "Rows with a duplicate id": self.n_duplicate_ids,
            "Rows with a duplicate text": self.n_duplicate_texts,
        }
        return [*self.notes, *tallies(odd_rows)]


def preview(
    sources: Sequence[Source],
    read_settings: ReadSettings,
    text_settings: TextSettings,
    stored_authors: Sequence[str] = (),
) -> Preview:
    """Reads every row, so that it meets every error that an ingest would, and keeps no text."""
    check_language(text_settings["lang"])
    described, digests = [], []
    samples = pl.DataFrame(schema=dict.fromkeys(("doc_id", "author", "text"), pl.String))
    notes: dict[str, None] = {}
    n_rows, n_with_author, is_first = 0, 0, pl.col("author").is_first_distinct()
    emptiness = Emptiness()
    for batch in read_batches(sources, read_settings, stored_authors=stored_authors):
        emptiness.see(batch)
        with_author = batch.documents.filter(is_written("author"))
        documents = with_author.filter(is_written("text"))
        n_rows += batch.documents.height
        n_with_author += with_author.height
        notes.update(dict.fromkeys(batch.notes))
        notes.update(dict.fromkeys(language_advice(documents["text"], text_settings["lang"])))
        described.append(_described(batch))
        digests.append(_digests(documents))
        samples = pl.concat([samples, documents]).filter(is_first).head(SAMPLED_AUTHORS)
    if samples.is_empty():
        raise emptiness.error()
    read = pl.concat(digests)
    ids = read["id_hash"].drop_nulls()
    return Preview(
        sources=pl.concat(described)
        .group_by("source", maintain_order=True)
        .agg(pl.sum("n_rows"), pl.exclude("n_rows").last()),
        authors=read.group_by("author")
        .agg(n_documents=pl.len(), n_characters=pl.sum("n_characters"))
        .sort("n_characters", "author", descending=[True, False]),
        sentences=_first_sentences(samples, text_settings),
        n_rows=n_rows,
        n_documents=read.height,
        n_without_author=n_rows - n_with_author,
        n_without_text=n_with_author - read.height,
        n_duplicate_ids=ids.len() - ids.n_unique(),
        n_duplicate_texts=read.height - read["text_hash"].n_unique(),
        notes=tuple(notes),
    )


def _described(batch: Batch) -> pl.DataFrame:
    return pl.select(
        source=pl.lit(batch.source),
        n_rows=pl.lit(batch.documents.height, pl.Int64),
        author=pl.lit(batch.columns.author, pl.String),
        text=pl.lit(batch.columns.text),
        doc_id=pl.lit(batch.columns.doc_id, pl.String),
        other_columns=pl.lit(batch.other_columns.columns, pl.List(pl.String)),
    )


def _digests(documents: pl.DataFrame) -> pl.DataFrame:
    return documents.select(
        "author",
        id_hash=pl.when(is_written("doc_id")).then(pl.col("doc_id").hash()),
        text_hash=pl.col("text").hash(),
        n_characters=pl.col("text").str.len_chars().cast(pl.Int64),
    )


def _first_sentences(documents: pl.DataFrame, settings: TextSettings) -> pl.DataFrame:
    texts = documents["text"].str.replace(f"^[{SPACE}]+", "").str.head(SAMPLED_CHARS)
    sentences = split_sentences(texts, settings)
    return (
        sentences.hstack(documents.select("author", "doc_id")[sentences["doc"]])
        .with_columns(position=pl.int_range(pl.len()).over("doc"))
        .filter(pl.col("position") < SAMPLED_SENTENCES)
        .select("author", "doc_id", "position", "text", "tokens")
    )
