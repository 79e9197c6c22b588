"""Authors who are nobody, and words that are someone else's. Each is a warning or a flag."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import polars as pl

from ...wording import counted, some
from .batch import Batch
from .columns import Request
from .spellings import FOLDED

# Of the folded name, with any brackets around it.
PLACEHOLDER = (
    r"(?i)^(?:[\[(<]?(?:deleted|removed|(?:/?u/)?automoderator|\[?deleted\]?_?(?:user|account)"
    r"|(?:anon(?:ym(?:ous|e|us|o)?|imo)?|anónimo|unknown|unbekannt|inconnu|desconocido)\.?"
    r"(?:author|user|coward)?|(?:facebook|instagram)user|(?:no|unnamed)author|guest|n/a|n\.n\."
    r"|none|null|nan)[\])>]?|[-–—?]+)$"
)
GONE = pl.col("text").str.contains(r"(?i)\A\s*\[ ?(?:deleted|removed)(?: by \w+)? ?\]\s*\z")
# A face such as >_< and Reddit's >!spoiler!< are the author's own.
QUOTED = (
    r"(?mR)^ {0,3}(?:>|&(?:amp;)?gt;)(?:(?:[^!_.:<=&\r\n]|&(?:gt|amp|quot);|\.\.).*)?$[\r\n]*"
    r"|\ART @\w+:(?s:.*)"
)


def without_placeholders(batches: Iterable[Batch], request: Request) -> Iterator[Batch]:
    """With the flag, their rows have no author. Without it, a note says so."""
    found, n_gone = Counter[str](), 0
    for batch in batches:
        names = batch.documents.group_by("author").len().filter(FOLDED.str.contains(PLACEHOLDER))
        if request.settings["drop_placeholders"]:
            author = pl.when(~pl.col("author").is_in(names["author"].implode())).then("author")
            text = pl.when(~GONE).then("text")
            batch = replace(batch, documents=batch.documents.with_columns(author, text))
        else:
            found.update(dict(names.rows()))
            n_gone += batch.documents.select(GONE.sum()).item()
        yield batch
    if n_gone:
        request.notes.append(
            f"Texts that only say [deleted] or [removed]: {n_gone:,}.\n"
            "To read their rows as having no text, add --drop-placeholders."
        )
    if found:
        ranked = sorted(found, key=lambda name: (-found[name], name))
        shown = [f"{name} ({counted(found[name], 'row')})" for name in ranked]
        request.notes.append(
            f"These authors look like placeholders, not people: {some(shown, 5)}.\n"
            "To read their rows as having no author, add --drop-placeholders."
        )


def without_quotes(batches: Iterable[Batch], request: Request) -> Iterator[Batch]:
    """With the flag, quoted lines and retweets go. Without it, a note counts them."""
    n_quoting, text = 0, pl.col("text")
    for batch in batches:
        if request.settings["drop_quotes"]:
            own = text.str.replace_all(QUOTED, "").str.strip_chars()
            kept = pl.when(text.str.contains(QUOTED)).then(own).otherwise(text)
            batch = replace(batch, documents=batch.documents.with_columns(text=kept))
        else:
            n_quoting += int(batch.documents["text"].str.contains(QUOTED).sum())
        yield batch
    if n_quoting:
        request.notes.append(
            f"Texts that quote others, in lines that start with > or in a retweet: {n_quoting:,}.\n"
            "Those words count as the author's own. To leave them out, add --drop-quotes."
        )
