"""Sources, as people keep them, into batches of documents."""

from collections.abc import Iterator, Sequence
from itertools import chain

from . import spellings
from .batch import Batch
from .columns import Columns, Request
from .folders import author_pattern
from .messages.tweets import with_whole_texts
from .screening import without_placeholders, without_quotes
from .sources import Source, read_sources, source_files, would_be_read
from .streams import check_encoding

__all__ = ["Batch", "Columns", "Request", "Source", "read_batches", "source_files", "would_be_read"]


def read_batches(
    sources: Sequence[Source],
    request: Request,
    *,
    flag: str = "--where",
    uses_authors: bool = True,
    stored_authors: Sequence[str] = (),
    joins: bool = True,
) -> Iterator[Batch]:
    """Every source's rows that `where` selects, in batches that are never empty.

    A mistyped path or setting is refused before any source is read. Errors in the condition name it
    by `flag`. Authors' spellings are joined with the `stored_authors` too, if it `joins` at all.
    """
    settings = request.settings
    if settings["encoding"] is not None:
        check_encoding(settings["encoding"])
    if settings["author_pattern"] is not None:
        author_pattern(settings["author_pattern"])
    batches = _whole(read_sources(sources, request), request, uses_authors)
    is_joining = uses_authors and settings["join_authors"] is not False
    if (where := settings["where"]) is not None:
        from .selection import selected  # DuckDB and sqlglot are slow to import

        batches = selected(
            _joined_for(where, batches, request) if is_joining else batches, where, flag
        )
    if uses_authors:
        batches = without_placeholders(batches, request)
    if is_joining and joins:
        batches = spellings.joined(batches, stored_authors, request)
    return without_quotes(batches, request)


def _joined_for(where: str, batches: Iterator[Batch], request: Request) -> Iterator[Batch]:
    """A condition on the author holds for all the spellings of their name."""
    for first in batches:
        names = {"author", (first.columns.author or "author").lower()}
        is_on_authors = any(name in where.lower() for name in names)
        every = chain([first], batches)
        yield from spellings.joined(every, (), request) if is_on_authors else every


def _whole(batches: Iterator[Batch], request: Request, uses_authors: bool) -> Iterator[Batch]:
    for batch in batches:
        why = "Rows that name several authors, and so count as having none"
        request.notices.tally("several-authors", why, batch.n_coauthored * uses_authors)
        yield with_whole_texts(batch, request)
