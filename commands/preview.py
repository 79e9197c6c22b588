"""What `--dry-run` prints."""

from typing import TYPE_CHECKING

from ..wording import counted
from .output import print_rows, say, warn

if TYPE_CHECKING:
    from ..etl.ingest.preview import Preview

MOST_SOURCES = 10
MOST_AUTHORS = 5
SENTENCE_CHARS = 160


def print_preview(preview: "Preview") -> "Preview":
    import polars as pl

    warn(preview.warnings)
    say("Columns chosen:", "bold")
    print_rows(
        preview.sources.head(MOST_SOURCES).with_columns(
            pl.col("doc_id").fill_null("(a hash)"), pl.col("other_columns").list.join(", ")
        )
    )
    if preview.sources.height > MOST_SOURCES:
        say(f"and {counted(preview.sources.height - MOST_SOURCES, 'more source')}")
    say(
        f"\n{counted(preview.n_rows, 'row')}: {counted(preview.n_documents, 'document')} by "
        f"{counted(preview.authors.height, 'author')}. Those with the most text:",
        "bold",
    )
    print_rows(preview.authors.head(MOST_AUTHORS))
    say("\nFirst sentences:", "bold")
    text = pl.col("text").str.replace_all(r"\s+", " ")
    is_long = text.str.len_chars() > SENTENCE_CHARS
    shown = pl.when(is_long).then(text.str.head(SENTENCE_CHARS) + "…").otherwise(text)
    print_rows(preview.sentences.select("author", "position", shown))
    say("\nNothing was stored. Run it again without --dry-run.")
    return preview
