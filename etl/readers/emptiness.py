"""Why some sources gave no document, in terms of the column that is at fault."""

from dataclasses import dataclass

from ...errors import BlackgramError
from ..text.tokenizer import is_written
from .batch import Batch
from .columns import listed


@dataclass
class Emptiness:
    """Watches the batches go by."""

    n_rows: int = 0
    has_author: bool = False
    has_text: bool = False
    last: Batch | None = None

    def see(self, batch: Batch) -> None:
        self.n_rows += batch.documents.height
        self.has_author = (
            self.has_author or not batch.documents.filter(is_written("author")).is_empty()
        )
        self.has_text = self.has_text or not batch.documents.filter(is_written("text")).is_empty()
        self.last = batch

    def error(self) -> BlackgramError:
        if self.last is None:
            return BlackgramError(
                "The corpus is empty: the sources have no rows.\nGive one that has."
            )
        rows, columns = f"The corpus is empty: of {self.n_rows:,} rows, none has", self.last.columns
        notes = "".join(f" {note.splitlines()[0]}" for note in self.last.notes)
        if self.has_author and self.has_text:
            return BlackgramError(
                f"{rows} both an author and a text.{notes}\n"
                "Check --author-column and --text-column; `ingest --dry-run` shows them."
            )
        role, what = ("author", "an author") if self.has_text else ("text", "a text")
        if not columns.in_table:
            return BlackgramError(f"{rows} {what}.{notes}\nCheck that these are the right files.")
        others = self.last.other_columns.columns
        return BlackgramError(
            f"{rows} {what} in the column {getattr(columns, role)}.{notes}\n"
            + (
                f"Name another with --{role}-column: {listed(others)}."
                if others
                else f"Fill it, or name another with --{role}-column."
            )
        )
