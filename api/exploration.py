"""Looking at your own texts: their groups, their favourite words, and a phrase in context."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from ..errors import BlackgramError
from ..etl.store.corpora import find_corpus
from ..settings import resolved, several
from ..settings.exploration import ConcordanceSettings, ExploreSettings, ZetaSettings
from ..wording import some
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..answers.explore.concordance import Concordance
    from ..answers.explore.exploration import Exploration
    from ..answers.explore.zeta import Contrast
    from ..etl.readers import Source


class ExplorationMethods(Base):
    @with_settings
    def explore(
        self,
        *sources: "Source",
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[ExploreSettings],
    ) -> "Exploration":
        """Delta's distances, trees and principal components. The texts need no authors.

        `html` is a page of the pictures, and `figures` a folder for each as SVG, PDF and CSV.
        """
        from ..answers.explore.exploration import explore
        from ..answers.sources import Reader
        from ..reports.destination import Destination
        from ..reports.exploration import pictures

        chosen = resolved(ExploreSettings, settings)
        destination = Destination.checked("explore", html, figures, self._warehouse, flat(sources))
        reader = Reader(self._warehouse)
        found = explore(
            reader.numbered(flat(sources), chosen), chosen, reader.notices, self._progress
        )
        destination.write(pictures(found), found=found)
        return found

    @with_settings
    def zeta(
        self,
        *sources: "Source",
        primary: str | Sequence[str],
        secondary: str | Sequence[str] | None = None,
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[ZetaSettings],
    ) -> "Contrast":
        """The words that `primary` authors prefer and avoid, against the rest or `secondary`."""
        from ..answers.explore.zeta import zeta
        from ..answers.sources import Reader
        from ..reports.destination import Destination
        from ..reports.zeta import pictures

        chosen = resolved(ZetaSettings, settings)
        destination = Destination.checked("zeta", html, figures, self._warehouse, flat(sources))
        reader = Reader(self._warehouse)
        texts = pl.concat(reader.numbered(flat(sources), chosen))
        found = zeta(texts, several(primary), several(secondary or ()), chosen, reader.notices)
        destination.write(pictures(found), found=found, some=some)
        return found

    @with_settings
    def concordance(
        self,
        phrase: str,
        *sources: "Source",
        author: str | Sequence[str] | None = None,
        **settings: Unpack[ConcordanceSettings],
    ) -> "Concordance":
        """Each use of the phrase, and each author's rate: in the sources, else a stored corpus."""
        from ..answers.explore.concordance import concordance
        from ..answers.sources import Reader

        chosen, given = resolved(ConcordanceSettings, settings), flat(sources)
        if given and chosen["corpus"] is not None:
            raise BlackgramError("Both a source and --corpus are given.\nLeave one of them out.")
        reader = Reader(self._warehouse)
        if not given:
            if not self.path.exists():
                raise BlackgramError(
                    f"No source is given, and there is no database at {self.path}.\n"
                    "Name a table or a folder after the phrase, or a database with --db."
                )
            with self._warehouse.read() as connection:
                name = find_corpus(connection, chosen["corpus"]).name
            given = [reader.stored(name)]
        batches = reader.numbered(given, chosen)
        found = concordance(batches, phrase, chosen["limit"], several(author or ()))
        return replace(found, notices=reader.notices)
