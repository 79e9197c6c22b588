"""Looking at your own texts: their groups, their favourite words, and a phrase in context."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ..errors import BlackgramError
from ..settings import resolved, several
from ..settings.etl import ReadSettings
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
        from ..reports.destination import Destination
        from ..reports.exploration import pictures

        chosen = resolved(ExploreSettings, settings)
        destination = Destination.checked("explore", html, figures, self._warehouse, flat(sources))
        found = explore(flat(sources), chosen, self._progress)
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
        from ..reports.destination import Destination
        from ..reports.zeta import pictures

        chosen = resolved(ZetaSettings, settings)
        destination = Destination.checked("zeta", html, figures, self._warehouse, flat(sources))
        found = zeta(flat(sources), several(primary), several(secondary or ()), chosen)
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
        from ..answers.documents import numbered_batches
        from ..answers.explore.concordance import concordance, stored_documents

        chosen, given = resolved(ConcordanceSettings, settings), flat(sources)
        warnings: list[str] = []
        if given and chosen["corpus"] is not None:
            raise BlackgramError("Both a source and --corpus are given.\nLeave one of them out.")
        if not given and resolved(ReadSettings, chosen) != resolved(ReadSettings):
            raise BlackgramError(
                "The reading flags are for sources, and none is given.\n"
                "Name a source after the phrase, or leave them out."
            )
        batches = (
            numbered_batches(given, chosen, warnings)
            if given
            else stored_documents(self._warehouse, chosen["corpus"])
        )
        found = concordance(batches, phrase, chosen["limit"], several(author or ()))
        return replace(found, warnings=warnings)
