"""The read-only side: queries, and what the filter found."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from ..audit import console, listings
from .base import Base


class AuditMethods(Base):
    def sql(self, query: str, params: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """The rows of a read-only query. `params` fill its `$name` placeholders."""
        return pl.concat(console.query(self._warehouse, query, params))

    def ngrams(
        self, author: str | None = None, *, top: int | None = 20, run: str | None = None
    ) -> pl.DataFrame:
        """The `top` most revealing black n-grams of one author, or of each; all if it is None."""
        return listings.black_ngrams(self._warehouse, author, top, run)

    def status(self) -> listings.Status:
        """The corpora and the filter runs."""
        return listings.status(self._warehouse)
