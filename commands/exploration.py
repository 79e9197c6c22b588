"""The commands that look at your own texts, with no model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..settings.exploration import ConcordanceSettings, ExploreSettings, ZetaSettings
from ..wording import counted, some
from .options import Figures, Format, Html, Job, argument, flag, opened, watched
from .output import console, print_rows, say, warn
from .summaries import print_written

if TYPE_CHECKING:
    import polars as pl

    from ..answers.explore.zeta import Contrast

TABLE_LINES = 20
USE_CHARS = 16  # on either side of a word
Texts = Annotated[list[str], argument("SOURCE", "Tables, texts, folders or stored corpora.")]


def explore(
    sources: Texts,
    *,
    html: Html = None,
    figures: Figures = None,
    settings: ExploreSettings,
    format: Format = "table",
    job: Job,
) -> object:
    """Group texts by Delta: nearest neighbours, trees and principal components.

    Example: blackgram explore novels/ --html novels.html --figures figures
    """
    with watched(job) as database:
        found = database.explore(*sources, html=html, figures=figures, **settings)
    warn(found.warnings)
    if format != "table" or not (html or figures):
        print_rows(found.neighbours, format)
        say(beside=format)
    same, could = found.agreement
    if could:
        say(f"Nearest to a text by the same author: {same} of {could}.", beside=format)
    _say_written(html, figures, format)
    return found


def zeta(
    sources: Texts,
    *,
    primary: Annotated[list[str], flag("AUTHOR...", "Whose words to find.")],
    secondary: Annotated[
        list[str] | None, flag("AUTHOR...", "Whom to contrast them with.", "all the rest")
    ] = None,
    html: Html = None,
    figures: Figures = None,
    settings: ZetaSettings,
    format: Format = "table",
    job: Job,
) -> object:
    """List the words that some authors prefer and avoid, by Craig's Zeta.

    Example: blackgram zeta essays.csv --primary Hamilton --secondary Madison
    """
    found = opened(job).zeta(
        *sources, primary=primary, secondary=secondary, html=html, figures=figures, **settings
    )
    warn(found.warnings)
    print_rows(_with_uses(found) if format == "table" else found.rows, format)
    say(beside=format)
    for name, authors in found.authors.items():
        segments = f"{found.n_segments[name]:,} segments of {found.segment_words:,} words"
        say(f"The {name} set has {segments} by {some(authors)}.", beside=format)
    _say_written(html, figures, format)
    return found


def _with_uses(found: "Contrast") -> "pl.DataFrame":
    """For people: the shares under their authors' names, and each word in use."""
    import polars as pl

    from ..reports.pages.legible import labels

    left, right = pl.col("left").str.tail(USE_CHARS), pl.col("right").str.head(USE_CHARS)
    uses = found.examples.select("word", use=pl.format("{}[{}]{}", left, "match", right))
    short = labels(found.names.values(), 20)
    headings = {f"{name}_share": f"in {short[shown]}" for name, shown in found.names.items()}
    return found.rows.join(uses, on="word", how="left", maintain_order="left").rename(headings)


def _say_written(html: Path | None, figures: Path | None, format: str) -> None:
    print_written(format, html, figures)
    if not html and not figures:
        say("For the pictures, add --html FILE.", beside=format)


def concordance(
    phrase: Annotated[str, argument("PHRASE", "Whole words, in any case.")],
    sources: Annotated[
        list[str] | None,
        argument("[SOURCE]", "Tables, folders or stored corpora. With none, --corpus."),
    ] = None,
    *,
    author: Annotated[list[str] | None, flag("AUTHOR...", "Search only their texts.")] = None,
    counts: Annotated[bool, Option(help="Print only each author's rate.")] = False,
    settings: ConcordanceSettings,
    format: Format = "table",
    job: Job,
) -> object:
    """Show each use of a phrase in its context, and how often each author uses it.

    Example: blackgram concordance upon essays.csv
    """
    if counts:
        settings["limit"] = 0
    elif format == "table":
        settings.setdefault("limit", TABLE_LINES)
    found = opened(job).concordance(phrase, *sources or (), author=author, **settings)
    warn(found.warnings)
    n_uses = int(found.counts["n_uses"].sum())
    if counts or format != "table":
        print_rows(found.counts if counts else found.rows, format)
    elif n_uses:
        _print_lines(found.rows)
        say()
        print_rows(found.counts.head(TABLE_LINES))
        say()
        if found.counts.height > TABLE_LINES:
            say(f"--counts lists all {found.counts.height:,} authors.")
    is_cut = not counts and found.rows.height < n_uses
    more = f" Showing {found.rows.height:,}: --limit gives more." if is_cut else ""
    n_texts = int(found.counts["n_texts"].sum())
    say(f"Found {counted(n_uses, 'use')} in {counted(n_texts, 'text')}.{more}", beside=format)
    return found


def _print_lines(rows: "pl.DataFrame") -> None:
    """One column, in which the matches stand below each other, cut to fit the terminal."""
    import polars as pl

    widths = rows.select(pl.col("doc_id", "author", "match").str.len_chars().max().fill_null(0))
    taken = sum(max(width, len("author")) for width in widths.row(0)) + len("start_char") + 12
    room = max((console().width - taken) // 2, 10)
    left = pl.col("left").str.tail(room)
    aligned = left.str.pad_start(left.str.len_chars().max())
    context = pl.format("{}[{}]{}", aligned, "match", pl.col("right").str.head(room))
    print_rows(rows.select("doc_id", "author", "start_char", context=context))


COMMANDS = [explore, zeta, concordance]
