"""The part of docs/tables.md that the catalogue dictates. Run as a script, this rewrites it."""

import tempfile
import textwrap
from pathlib import Path

import polars as pl

from blackgram import Database

PAGE = Path(__file__).parents[2] / "docs" / "tables.md"
HEADING = "## Every table\n"


def as_markdown(schema):
    """Names only: `blackgram schema` gives each column's type and meaning."""
    lines = []
    for columns in schema.partition_by("table", maintain_order=True):
        about = columns.row(0, named=True)
        names = ", ".join(f"`{one}`" for one in columns["column"])
        lines += ["", f"### {about['table']}", "", about["table_comment"], ""]
        lines += textwrap.wrap(names, width=100)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        db = Database(Path(folder) / "db.duckdb")
        db.ingest(pl.DataFrame({"author": ["a"], "text": ["Hello."]}))
        introduction = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
        PAGE.write_text(introduction + HEADING + as_markdown(db.schema()), encoding="utf-8")
