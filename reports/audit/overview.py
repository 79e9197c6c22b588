"""What a run removed: overall, from one author, and against another run."""

from dataclasses import dataclass

import polars as pl

from ...errors import BlackgramError
from ...etl.store.names import check_known
from ...etl.store.runs import stored_runs
from ...notices import Notice, Noticed
from ...settings import check_range
from ...settings.etl import Scope
from .listings import known_author
from .open_run import OpenRun


@dataclass(frozen=True)
class Overview(Noticed):
    run: str
    corpus: str
    scope: Scope
    ratio: float
    n_documents: int
    n_sentences: int
    n_tokens: int
    n_black_ngrams: int
    n_removed: int
    n_removed_tokens: int
    n_emptied: int
    authors: pl.DataFrame  # all, the hardest hit first
    ngrams: pl.DataFrame  # those that are the reason for most removals and masks
    emptied: pl.DataFrame  # the longest documents that lost every sentence, with the main reason
    overrides: pl.DataFrame
    n_masked: int = 0  # sentences that lost only some spans
    n_masked_tokens: int = 0


@dataclass(frozen=True)
class AuthorAudit(Noticed):
    run: str
    author: str
    n_documents: int
    n_sentences: int
    n_removed: int
    removed_ratio: float
    token_ratio: float
    n_black_ngrams: int
    n_buckets: int
    ngrams: pl.DataFrame  # the most revealing first, each with an example
    documents: pl.DataFrame  # those that lost most sentences
    n_masked: int = 0


@dataclass(frozen=True)
class RunDiff(Noticed):
    before: str
    after: str
    settings: pl.DataFrame  # and totals: those that differ
    authors: pl.DataFrame  # the most changed first
    ngrams: pl.DataFrame  # `change` is added or dropped
    sentences: pl.DataFrame  # `change` is removed or restored


def overview(opened: OpenRun, top: int) -> Overview:
    check_range("--top", top, 1)
    return Overview(
        **opened.frame("reports/totals").row(0, named=True),
        authors=opened.frame("reports/authors"),
        ngrams=opened.frame("reports/top_ngrams", top=top),
        emptied=opened.frame("reports/emptied", top=top),
        overrides=opened.frame("reports/overrides"),
        notices=opened.run.notices,
    )


def audit_author(opened: OpenRun, name: str, top: int) -> AuthorAudit:
    check_range("--top", top, 1)
    author = known_author(opened, name)
    return AuthorAudit(
        opened.run.name,
        **opened.frame("reports/authors").filter(author=pl.lit(author)).row(0, named=True),
        ngrams=opened.frame("reports/author_ngrams", author=author, top=top),
        documents=opened.frame("reports/author_documents", author=author, top=top),
        notices=opened.run.notices,
    )


def diff(opened: OpenRun, other_name: str) -> RunDiff:
    run, runs = opened.run, stored_runs(opened.connection)
    check_known("run", other_name, runs)
    other = runs[other_name]
    if other == run:
        raise BlackgramError(
            f"--diff {other.name} would compare that run with itself.\n"
            "Name an earlier run, or name the later one with --run."
        )
    if other.corpus != run.corpus:
        raise BlackgramError(
            f"The run {other.name} is of the corpus {other.corpus}, and {run.name} is of "
            f"{run.corpus}.\nName two runs of one corpus, with --diff and --run."
        )
    notices = []
    if (other.corpus_key, other.last_doc_key) != (run.corpus_key, run.last_doc_key):
        notices = [
            Notice(
                "changed-corpus",
                "The corpus changed between the runs. Only sentences in both are compared.",
            )
        ]
    parts = {
        part: opened.frame(f"reports/diff_{part}", other=other.name)
        for part in ("settings", "authors", "ngrams", "sentences")
    }
    return RunDiff(other.name, run.name, **parts, notices=notices)
