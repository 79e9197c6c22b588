"""The settings of each stage, with their defaults and ranges. Light enough for `--help`."""

import os
import re
from dataclasses import dataclass, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args

from ..errors import BlackgramError

Lines = Literal["auto", "breaks", "wrapped"]
Scope = Literal["corpus", "bucket", "author"]
Preset = Literal["paper"]
Marks = Literal["word", "character"]
Arm = Literal["filtered", "raw", "random", "removed", "distorted"]

DEFAULT_DATABASE = "blackgram.duckdb"
DEFAULT_CORPUS = "reference"
LONGEST_NGRAM = 5
LARGEST_COUNT = 2**31 - 1
LEAST_MEMORY = 256 * 10**6
PRESETS: dict[str, dict[str, Any]] = {"paper": {"scope": "bucket", "min_count": 1, "max_df": 1.0}}


def check_range(flag: str, value: float, low: float, high: float = LARGEST_COUNT) -> None:
    if not low <= value <= high:
        unbounded = high == LARGEST_COUNT and value < low
        wanted = f"of at least {low:,}" if unbounded else f"from {low:,} to {high:,}"
        raise BlackgramError(f"{flag} {value} is out of range.\nGive a number {wanted}.")


def check_whole_numbers(settings: Any) -> None:
    for field in fields(settings):
        value = getattr(settings, field.name)
        if field.type in (int, int | None) and not isinstance(value, Integral | None):
            raise BlackgramError(f"{field.name}={value!r} is not a whole number.\nGive an int.")


def check_choice(flag: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise BlackgramError(
            f"{flag} {value} is unknown.\nChoose from: {', '.join(get_args(choices))}."
        )


def check_name(flag: str, name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise BlackgramError(f"{flag} {name!r} is not a name.\nGive some printable characters.")


@dataclass(frozen=True)
class ReadSettings:
    """Where a source keeps its documents. A column left as None is found by its usual names."""

    author_column: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    author_pattern: str | None = None
    where: str | None = None
    encoding: str | None = None
    quoting: bool = True  # whether a CSV or TSV cell may stand in double quotes


@dataclass(frozen=True)
class TextSettings:
    """How text becomes tokens, sentences and passages. Stored with the corpus."""

    lang: str = "en"
    lines: Lines = "auto"
    max_sentence_tokens: int = 200
    chunk_tokens: int | None = None

    def __post_init__(self) -> None:
        check_whole_numbers(self)
        check_choice("--lines", self.lines, Lines)
        check_range("--max-sentence-tokens", self.max_sentence_tokens, 1)
        if self.chunk_tokens is not None:
            check_range("--chunk-tokens", self.chunk_tokens, 1)


@dataclass(frozen=True)
class FilterSettings:
    """How a corpus is filtered. Runs that differ only in ratio and scope share their levels."""

    ratio: float = 0.3
    scope: Scope = "corpus"
    bucket_tokens: int = 1_000_000
    bucket_authors: int = 50
    variation: float = 0.05
    min_n: int = 1
    max_n: int = 3
    min_count: int = 2
    max_df: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole_numbers(self)
        check_range("--ratio", self.ratio, 0, 1)
        check_choice("--scope", self.scope, Scope)
        check_range("--bucket-tokens", self.bucket_tokens, 2, 200_000_000)
        check_range("--bucket-authors", self.bucket_authors, 2)
        check_range("--variation", self.variation, 0, 1)
        check_range("--max-n", self.max_n, 1, LONGEST_NGRAM)
        check_range("--min-n", self.min_n, 1, LONGEST_NGRAM)
        if self.min_n > self.max_n:
            raise BlackgramError(
                f"--min-n {self.min_n} is above --max-n {self.max_n}.\nRaise --max-n too."
            )
        check_range("--min-count", self.min_count, 1)
        check_range("--max-df", self.max_df, 0, 1)
        check_range("--seed", self.seed, 0)

    @property
    def orders(self) -> list[int]:
        return list(range(self.min_n, self.max_n + 1))

    @classmethod
    def of(cls, preset: Preset | None = None, **given: Any) -> "FilterSettings":
        """The preset's settings, under those that are given and not None."""
        if preset is not None:
            check_choice("--preset", preset, Preset)
        return with_given(cls(**PRESETS.get(preset or "", {})), **given)


class ReadKeywords(TypedDict, total=False):
    """The reading settings as the API takes them. None stands for the default."""

    author_column: str | None
    text_column: str | None
    id_column: str | None
    author_pattern: str | None
    where: str | None
    encoding: str | None
    quoting: bool


class IngestKeywords(ReadKeywords, total=False):
    """With the text settings."""

    lang: str | None
    lines: Lines | None
    max_sentence_tokens: int | None
    chunk_tokens: int | None


class FilterKeywords(TypedDict, total=False):
    """The filter's settings as the API takes them. None stands for the preset's or the default."""

    preset: Preset | None
    ratio: float | None
    scope: Scope | None
    bucket_tokens: int | None
    bucket_authors: int | None
    variation: float | None
    min_n: int | None
    max_n: int | None
    min_count: int | None
    max_df: float | None
    seed: int | None


class RunKeywords(IngestKeywords, FilterKeywords):
    pass


@dataclass(frozen=True)
class DistortionSettings:
    """How the distorted arm masks text: a mark for each word, or for each of its characters."""

    frequent_words: int = 300
    marks: Marks = "word"

    def __post_init__(self) -> None:
        check_range("--frequent-words", self.frequent_words, 0, 1_000_000)
        check_choice("--marks", self.marks, Marks)

    def check_used_by(self, arms: tuple[str, ...]) -> None:
        if "distorted" not in arms and self != DistortionSettings():
            raise BlackgramError(
                "--frequent-words and --marks are for the distorted arm.\n"
                "Choose that arm, or leave them out."
            )


class DistortionKeywords(TypedDict, total=False):
    frequent_words: int | None
    marks: Marks | None


def with_given(settings: Any, **given: Any) -> Any:
    return replace(settings, **{name: value for name, value in given.items() if value is not None})


@dataclass(frozen=True)
class Resources:
    """What a job may use. None of it changes a result."""

    threads: int | None = None  # every core
    memory_limit: str | None = None  # a gigabyte a thread, and at least two
    scheduler: str | None = None  # a Dask scheduler's address; tasks run here without one
    work_dir: str | Path | None = None  # beside the database

    def __post_init__(self) -> None:
        check_range("--threads", self.n_threads, 1, 4096)
        if self.memory_bytes < LEAST_MEMORY:
            raise BlackgramError(
                f"--memory-limit {self.memory_limit} is too little.\nGive at least 256MB."
            )

    @property
    def n_threads(self) -> int:
        if self.threads is not None:
            return self.threads
        if hasattr(os, "sched_getaffinity"):  # a batch job may own only some of the node's cores
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    @property
    def memory_bytes(self) -> int:
        if self.memory_limit is None:
            return max(2, self.n_threads) * 10**9
        size = re.fullmatch(
            r"(\d{1,6}(?:\.\d+)?) *([MGT])(I?)B?", self.memory_limit.strip().upper()
        )
        if size is None:
            raise BlackgramError(
                f"--memory-limit {self.memory_limit} is not a size.\nWrite it like 4GB or 500MB."
            )
        number, prefix, binary = size.groups()
        return int(float(number) * (1024 if binary else 1000) ** (2 + "MGT".index(prefix)))
