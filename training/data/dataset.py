"""An exported arm: its Parquet files, and which of its documents do what."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import BlackgramError
from ...settings import digest
from ...settings.arms import ARMS, TRAINING_ARMS
from .origin import Origin
from .texts import TOKEN_LISTS, Sample, Texts

COLUMNS = ("doc_id", "author", "text")
OTHER_COLUMNS = "_other_columns"
ROWS_AT_ONCE = 1000
VALIDATION_SHARE = 0.05
VALIDATION_DOCUMENTS = 2000  # at most, beyond one for each author
SAMPLE_CHARS = 60_000_000
EXPORT_CURE = "Give --data a folder that `blackgram prepare DIR` wrote, or a Parquet export."


@dataclass(frozen=True)
class Rows:
    """Some documents. A document's key is a hash of its author and id, the same in every arm."""

    keys: np.ndarray
    authors: list[str]
    texts: Texts
    has_copy: np.ndarray
    sources: np.ndarray  # hashes


@dataclass(frozen=True)
class ArmFiles:
    origin: Origin
    arm: list[Path]
    raw: list[Path]  # the arm itself, where the raw arm was not exported beside it
    source_column: str | None = None

    @classmethod
    def find(cls, path: Path, arm: str | None) -> "ArmFiles":
        """`ARM.parquet` in a folder; else the Parquet file, or all of the folder's."""
        files = sorted(path.glob("*.parquet")) if path.is_dir() else [path]
        if not files or not path.exists():
            raise BlackgramError(f"There is no Parquet file at {path}.\n{EXPORT_CURE}")
        arms = {file.stem: file for file in files if file.stem in (*TRAINING_ARMS, arm)}
        if not arms:
            return cls(Origin(arm, _fingerprint(files)), files, files)
        likely = [name for name in arms if name != "raw"] or ["raw"]
        arm = arm or (likely[0] if len(likely) == 1 else "filtered")
        if arm not in arms:
            raise BlackgramError(f"{path} has no {arm} arm.\nChoose --arm from: {', '.join(arms)}.")
        chosen, raw = arms[arm], arms.get("raw", arms[arm])
        origin = Origin.beside(chosen) or Origin(arm, _fingerprint([chosen, raw]))
        raw_origin = Origin.beside(raw)
        if raw_origin and origin.corpus_fingerprint not in (None, raw_origin.corpus_fingerprint):
            raise BlackgramError(
                f"{chosen} and {raw} are of different documents.\n"
                f"Run `blackgram prepare` again with --arm {arm}."
            )
        return cls(origin, [chosen], [raw])

    def __post_init__(self) -> None:
        arm = ARMS.get(self.origin.arm or "")
        if arm and arm.rewriter and self.origin.distortion is None:
            raise BlackgramError(
                f"An export lacks the word list with which a {arm.name} model rewrites text.\n"
                f"Write the arm with `blackgram prepare DIR --arm {arm.name}`."
            )

    @property
    def whole(self) -> list[Path]:
        """The documents with no sentence removed: every arm's vocabulary and validation text."""
        return self.raw if self.origin.distortion is None else self.arm

    def read(
        self, files: list[Path], only: np.ndarray | None = None, *, tokens: bool = True
    ) -> Iterator[Rows]:
        """The documents that have text, a few at a time; `only` holds the sorted keys to keep."""
        for batch in _batches(files, tokens, self.source_column):
            authors, ids, strings = (
                batch[name].cast(pa.large_string()).fill_null("").to_pylist()
                for name in ("author", "doc_id", "text")
            )
            keys = text_hashes(map(json.dumps, zip(authors, ids, strict=True)))
            usable = np.array(
                [bool(a and s.strip()) for a, s in zip(authors, strings, strict=True)]
            )
            rows = np.flatnonzero(usable if only is None else usable & is_among(keys, only))
            token_lists = None
            if "tokens" in batch.schema.names:
                token_lists = batch["tokens"].cast(TOKEN_LISTS).take(rows)
            has_copy = np.zeros(len(keys), bool)
            if "has_copy" in batch.schema.names:
                has_copy = np.array(batch["has_copy"].to_pylist(), bool)
            sources = _sources(batch, self.source_column)
            if len(rows):
                texts = Texts((strings[row] for row in rows), self.origin.lang, token_lists)
                yield Rows(
                    keys[rows], [authors[row] for row in rows], texts, has_copy[rows], sources[rows]
                )


@dataclass(frozen=True)
class Census:
    """One pass over the raw documents. It is the same for any arm, seed and row order."""

    authors: list[str]
    validation: np.ndarray  # these three are sorted keys
    training: np.ndarray
    sampled: np.ndarray
    training_chars: np.ndarray
    text_hashes: np.ndarray
    n_documents: np.ndarray  # of each author
    n_sources: int

    @classmethod
    def of(
        cls, files: ArmFiles, chances: Callable[[np.ndarray], np.ndarray] = np.ones_like
    ) -> "Census":
        """From the authors' numbers of documents, `chances` gives their shares of the sample."""
        numbers: dict[str, int] = {}
        parts = [
            (
                rows.keys,
                np.array([numbers.setdefault(author, len(numbers)) for author in rows.authors]),
                np.array([len(string) for string in rows.texts.strings]),
                text_hashes(rows.texts.strings),
                rows.has_copy,
                rows.sources,
            )
            for rows in files.read(files.raw, tokens=False)
        ]
        if len(numbers) < 2:
            raise BlackgramError(
                "An encoder learns by telling authors apart, and there are fewer than two.\n"
                "Add texts by more authors."
            )
        keys, authors, chars, hashes, has_copy, sources = map(
            np.concatenate, zip(*parts, strict=True)
        )
        order = np.lexsort((keys, has_copy, authors))
        keys, authors, chars = keys[order], authors[order], chars[order]
        sizes = np.bincount(authors)
        firsts = (sizes.cumsum() - sizes)[authors]
        most = max(1, VALIDATION_DOCUMENTS // len(numbers))
        n_held = np.minimum(np.ceil(VALIDATION_SHARE * sizes).clip(max=most), sizes - 1)
        held = np.arange(len(keys)) - firsts < n_held[authors]
        if (held & ~has_copy[order]).any():
            held &= ~has_copy[order]
        if not held.any():
            raise BlackgramError(
                "Every author has a single document, so none can be held out for validation.\n"
                "Cut long works into passages with `ingest --chunk-tokens 500`."
            )
        chars_before = (chars * ~held).cumsum() - chars * ~held
        quotas = SAMPLE_CHARS * chances(sizes) / chances(sizes).sum()
        sampled = ~held & (chars_before - chars_before[firsts] < quotas[authors])
        names = sorted(numbers)
        return cls(
            authors=names,
            validation=np.sort(keys[held]),
            training=np.sort(keys[~held]),
            sampled=np.sort(keys[sampled]),
            training_chars=chars[~held],
            text_hashes=np.unique(hashes),
            n_documents=sizes[[numbers[name] for name in names]],
            n_sources=len(np.setdiff1d(sources, text_hashes([""]))),
        )

    def numbered(self, authors: list[str]) -> np.ndarray:
        return np.searchsorted(np.array(self.authors, object), np.array(authors, object))

    def sample(self, files: ArmFiles, *, tokens: bool) -> Sample:
        parts = list(files.read(files.whole, self.sampled, tokens=tokens))
        texts = Texts(
            (string for rows in parts for string in rows.texts.strings),
            files.origin.lang,
            pa.concat_arrays([rows.texts.tokens for rows in parts]) if tokens else None,
        )
        authors = self.numbered([author for rows in parts for author in rows.authors])
        return Sample(texts, authors, self.n_documents)


def text_hashes(strings: Iterable[str]) -> np.ndarray:
    """The first 64 bits of each string's MD5."""
    digests = (
        hashlib.md5(string.encode(errors="surrogatepass"), usedforsecurity=False).digest()[:8]
        for string in strings
    )
    return np.frombuffer(b"".join(digests), "<i8")


def is_among(keys: np.ndarray, sorted_keys: np.ndarray) -> np.ndarray:
    return np.searchsorted(sorted_keys, keys, "right") > np.searchsorted(sorted_keys, keys)


def _sources(batch: pa.RecordBatch, column: str | None) -> np.ndarray:
    """`export` writes the column itself, and `prepare` writes the other columns as JSON."""
    values = [None] * len(batch)
    if column in batch.schema.names:
        values = batch[column].to_pylist()
    elif column and OTHER_COLUMNS in batch.schema.names:
        values = [json.loads(one or "{}").get(column) for one in batch[OTHER_COLUMNS].to_pylist()]
    return text_hashes("" if value is None else str(value).strip() for value in values)


def _batches(files: list[Path], tokens: bool, source_column: str | None) -> Iterator[Any]:
    for path in files:
        try:
            with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
                schema = file.schema_arrow
                if missing := [name for name in COLUMNS if name not in schema.names]:
                    raise BlackgramError(f"{path} has no {missing[0]} column.\n{EXPORT_CURE}")
                optional = {"has_copy", *([source_column, OTHER_COLUMNS] if source_column else [])}
                columns = [*COLUMNS, *optional & set(schema.names) - set(COLUMNS)]
                if tokens and "tokens" in schema.names and schema.field("tokens").type.num_fields:
                    columns.append("tokens")
                yield from file.iter_batches(ROWS_AT_ONCE, columns=columns, use_threads=False)
        except (pa.ArrowInvalid, OSError) as error:
            raise BlackgramError(
                f"{path} is not readable Parquet: {error}\n{EXPORT_CURE}"
            ) from error


def _fingerprint(files: list[Path]) -> str:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(digests)
