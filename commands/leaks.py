"""The command that measures leaks, and what it prints."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from ..notices import Notice
from ..settings import check_range
from ..settings.etl import LeakSettings
from .options import Format, LocalJob, argument, flag, watched
from .output import print_rows, say, warn
from .results import FailedGate

if TYPE_CHECKING:
    from ..etl.clean.findings import Leaks

MOST_AUTHORS = 50
HEADINGS = {
    "one_phrase": "one phrase",
    "ten_phrases": "ten phrases",
    "chance": "by chance",
    "classifier": "classifier",
    "name_left": "name left",
    "style": "style",
    "tokens_kept": "words kept",
}


def leaks(
    files: Annotated[
        list[str] | None, argument("FILE...", "Text that something else cleaned.")
    ] = None,
    *,
    fail_above: Annotated[
        float | None,
        flag("0..1", "Exit with 1 if ten phrases, or the author's name, give away a larger share."),
    ] = None,
    settings: LeakSettings,
    format: Format = "table",
    job: LocalJob,
) -> object:
    """Measure how far the raw corpus, its runs and any other cleaning give their authors away.

    Example: blackgram leaks --fail-above 0.1
    """
    check_range("--fail-above", fail_above or 0, 0, 1)
    with watched(job) as database:
        found = database.leaks(*files or [], **settings)
    warn(found.warnings)
    if format == "table":
        _print_phrases(found)
        _print_figures(found)
    else:
        print_rows(found.versions, format)
    say(found.verdict, "bold", beside=format)
    if fail_above is not None and (excesses := found.above(fail_above)):
        causes = [f"{one}, which is above --fail-above {fail_above}." for one in excesses]
        warn(causes)
        failures = [Notice("above-limit", cause) for cause in causes]
        raise FailedGate(replace(found, notices=[*found.notices, *failures]))
    return found


def _print_phrases(found: "Leaks") -> None:
    import polars as pl

    version = found.versions["version"][-1]
    phrases = found.phrases.filter(version=pl.lit(version))
    worst = pl.col("coverage").max().over("author")
    authors = phrases.sort(-worst, "author", "rank").partition_by("author", maintain_order=True)
    if authors:
        say(
            f"The worst phrases in {version}, and the share of documents that hold each",
            "bold",
        )
    for own in authors[:MOST_AUTHORS]:
        say(own["author"][0])
        for phrase, coverage, example in own.select("phrase", "coverage", "example").rows():
            say(f"  {coverage:>4.0%}  {phrase}" + f"  |  {example}" * bool(example))
    if len(authors) > MOST_AUTHORS:
        say(f"The view leak_phrases has {len(authors) - MOST_AUTHORS:,} more authors.")


def _print_figures(found: "Leaks") -> None:
    import polars as pl

    shares = {
        heading: pl.col(name).map_elements("{:.1%}".format, return_dtype=pl.String)
        for name, heading in HEADINGS.items()
    }
    say()
    print_rows(found.versions.select("version", **shares))
    if (last := found.versions.row(-1, named=True))["n_authors"]:
        say(
            f"The attacks were tried on {last['n_tested']:,} documents of {last['n_authors']:,} "
            "authors, and learned on their others.\n"
            "The classifier also sees topic and style. Style is the accuracy from function words "
            "and punctuation alone."
        )
    say()


COMMANDS = [leaks]
