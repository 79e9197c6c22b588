"""Why one n-gram is black, or is not."""

from dataclasses import dataclass

import polars as pl

from ...errors import BlackgramError
from ...etl.runs.overrides import as_ngrams, as_typed
from ...etl.store.names import check_unicode
from ...etl.store.runs import text_settings_of
from ...notices import Noticed, Notices
from ...settings import check_range
from .listings import known_author
from .open_run import OpenRun


@dataclass(frozen=True)
class NgramAudit(Noticed):
    run: str
    ngram: str  # as the filter spells it
    authors: pl.DataFrame  # everyone who uses it, and why it is black for them or not
    buckets: pl.DataFrame  # its counts and weight against the threshold, by author and bucket
    sentences: pl.DataFrame  # some removed sentences that hold it
    masks: bool  # whether the run may have cut only spans out of those sentences
    selector: str


def audit_ngram(opened: OpenRun, phrase: str, author: str | None, top: int) -> NgramAudit:
    """An `author` comes first in `authors`, and is the only one in the other two frames."""
    check_range("--top", top, 1)
    if author is not None:
        author = known_author(opened, author)
    ngram = _stage_uses(opened, phrase)
    asked = {"ngram": ngram, "n": ngram.count(" ") + 1, "author": author, "top": top}
    everyone = opened.frame("reports/show/authors")["author"].to_list()
    opened.execute("runs/overrides/rules", authors=everyone)
    opened.execute("reports/turning_points")
    opened.execute("reports/turns")
    buckets = opened.frame("reports/ngram_buckets", **asked)
    authors = opened.frame("reports/ngram_authors", **asked)
    notices = Notices(opened.run.notices)
    if author is not None:
        authors = authors.sort(pl.col("author") != author, maintain_order=True)
        if author not in authors["author"]:
            notices.add(
                "unused-ngram", f"{author} never uses “{ngram}”, so it is not black for them."
            )
    sentences = opened.frame("reports/ngram_examples", **asked)
    rule = opened.run.settings["cut"] == "span", opened.run.settings["selector"]
    return NgramAudit(opened.run.name, ngram, authors, buckets, sentences, *rule, notices=notices)


def _stage_uses(opened: OpenRun, phrase: str) -> str:
    """Fill `uses` for the phrase tokenized, or as typed if the corpus holds that more often."""
    check_unicode("--ngram", phrase)
    if not phrase.strip():
        raise BlackgramError('--ngram is empty.\nGive some words, such as --ngram "of course".')
    phrases = pl.Series([phrase.strip()])
    text = text_settings_of(opened.connection, opened.run)
    spellings = dict.fromkeys([as_ngrams(phrases, text).item(), as_typed(phrases, text).item()])

    def stage(ngram: str) -> int:
        return opened.frame("reports/ngram_uses", ngram=ngram, n=ngram.count(" ") + 1).item()

    chosen = max(spellings, key=stage)
    if chosen != list(spellings)[-1]:
        stage(chosen)
    return chosen
