"""A dry run: what an ingest would read from some sources, with no database opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from ...notices import Noticed
from ...settings import resolved
from ...settings.etl import ReadSettings, TextSettings
from ..readers import Batch, Request, Source, read_batches
from ..text.sentences import split_sentences
from ..text.tokenizer import SPACE, check_language, is_written
from .intake import Intake
from .scripts import language_advice

SAMPLED_AUTHORS = 3
SAMPLED_SENTENCES = 3
SAMPLED_CHARS = 50_000  # enough lines to tell whether a text is hard-wrapped


@dataclass(frozen=True)
class Preview(Noticed):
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
    request = Request(resolved(ReadSettings, read_settings))
    intake, notices = Intake(request.notices), request.notices
    is_first = pl.col("author").is_first_distinct()

    def as_read() -> Iterator[Batch]:
        for batch in read_batches(sources, request, stored_authors=stored_authors):
            described.append(_described(batch))
            yield batch

    for batch in intake.complete(as_read()):
        notices += language_advice(batch.documents["text"], text_settings["lang"])
        digests.append(_digests(batch.documents))
        samples = pl.concat([samples, batch.documents]).filter(is_first).head(SAMPLED_AUTHORS)
    read = pl.concat(digests)
    ids = read["id_hash"].drop_nulls()
    n_duplicate_ids = ids.len() - ids.n_unique()
    n_duplicate_texts = read.height - read["text_hash"].n_unique()
    notices.tally("duplicate-ids", "Rows with a duplicate id", n_duplicate_ids)
    notices.tally("duplicate-texts", "Rows with a duplicate text", n_duplicate_texts)
    return Preview(
        sources=pl.concat(described)
        .group_by("source", maintain_order=True)
        .agg(pl.sum("n_rows"), pl.exclude("n_rows").last()),
        authors=read.group_by("author")
        .agg(n_documents=pl.len(), n_characters=pl.sum("n_characters"))
        .sort("n_characters", "author", descending=[True, False]),
        sentences=_first_sentences(samples, text_settings),
        n_documents=read.height,
        n_duplicate_ids=n_duplicate_ids,
        n_duplicate_texts=n_duplicate_texts,
        notices=list(dict.fromkeys(notices)),
        **intake.counts,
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
