"""The one way in for texts: for a corpus, a dry run, `apply` and every answer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from ...errors import NoRowsError
from ...notices import Notices
from ..readers import Batch
from ..readers.columns import listed
from ..text.tokenizer import is_written


@dataclass
class Intake:
    """Takes the rows that have both an author and a text, and accounts for the others."""

    notices: Notices
    need_author: bool = True
    n_rows: int = 0
    n_without_author: int = 0
    n_without_text: int = 0

    @property
    def counts(self) -> dict[str, int]:
        return {name: count for name, count in vars(self).items() if name.startswith("n_")}

    def complete(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        batch, has_text = None, False
        for batch in batches:
            has = batch.documents.select(author=is_written("author"), text=is_written("text"))
            author, text = (column.fill_null(False) for column in has)
            if not self.need_author:
                named = pl.when(author).then("author").otherwise(pl.lit(""))
                batch = replace(batch, documents=batch.documents.with_columns(author=named))
                author = pl.repeat(True, has.height, eager=True)
            has_text |= text.any()
            self.n_rows += has.height
            self.n_without_author += int((~author).sum())
            self.n_without_text += int((author & ~text).sum())
            others = batch.other_columns
            yield replace(
                batch,
                documents=batch.documents.filter(author & text),
                other_columns=others.filter(author & text) if others.width else pl.DataFrame(),
            )
        if self.n_rows == self.n_without_author + self.n_without_text:
            raise self._emptiness(batch, has_text)
        self.notices.tally("no-author", "Rows left out for having no author", self.n_without_author)
        self.notices.tally("no-text", "Rows left out for having no text", self.n_without_text)

    def _emptiness(self, last: Batch | None, has_text: bool) -> NoRowsError:
        """In terms of the column that is at fault."""
        if last is None:
            return NoRowsError("The corpus is empty: the sources have no rows.\nGive one that has.")
        rows = f"The corpus is empty: of {self.n_rows:,} rows, none has"
        causes = "".join(f" {notice.cause}" for notice in self.notices)
        if has_text and self.n_without_author < self.n_rows:
            return NoRowsError(
                f"{rows} both an author and a text.{causes}\n"
                "Check --author-column and --text-column; `ingest --dry-run` shows them."
            )
        role, what = ("author", "an author") if has_text else ("text", "a text")
        if not last.columns.in_table:
            return NoRowsError(f"{rows} {what}.{causes}\nCheck that these are the right files.")
        others = last.other_columns.columns
        return NoRowsError(
            f"{rows} {what} in the column {getattr(last.columns, role)}.{causes}\n"
            + (
                f"Name another with --{role}-column: {listed(others)}."
                if others
                else f"Fill it, or name another with --{role}-column."
            )
        )
