"""A picture with the table behind it: into a page, or into files that are fit for print."""

import base64
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import matplotlib
import polars as pl
from matplotlib.figure import Figure

from ..etl.output.spreadsheets import guarded_csv
from .audit.plots import page_style

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31")


@dataclass(frozen=True)
class Picture:
    name: str  # of its files
    title: str
    caption: str
    rows: pl.DataFrame
    draw: Callable[[], Figure] | None = None  # a plain table has none

    def saved(self, format: str) -> bytes:
        assert self.draw is not None
        undated = {"Date" if format == "svg" else "CreationDate": None}
        # Journals refuse the Type 3 fonts that matplotlib embeds by default.
        with page_style(), matplotlib.rc_context({"pdf.fonttype": 42}):
            self.draw().savefig(file := io.BytesIO(), format=format, metadata=undated)
        return file.getvalue()

    @cached_property
    def svg(self) -> bytes:
        return self.saved("svg")

    @property
    def url(self) -> str:
        """In an <img>, no text of a plot can act on the page."""
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def files_of(pictures: Iterable[Picture]) -> dict[str, bytes]:
    """NAME.csv of each, and NAME.svg and NAME.pdf of each that is drawn."""
    files = {}
    for picture in pictures:
        files[f"{picture.name}.csv"] = guarded_csv(picture.rows, header=True).encode()
        if picture.draw:
            files[f"{picture.name}.svg"] = picture.svg
            files[f"{picture.name}.pdf"] = picture.saved("pdf")
    return files
