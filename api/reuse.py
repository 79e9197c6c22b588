"""Using a stored run on new text, and deleting what is no longer needed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from ..etl.store.names import check_unicode
from ..files import user_path
from ..settings.etl import ReadKeywords, ReadSettings, check_choice
from .base import Base
from .etl import flat_sources

if TYPE_CHECKING:
    from ..etl.output.apply import ApplyResult
    from ..etl.readers import Source
    from ..etl.store.drop import DropResult

Kind = Literal["run", "model", "corpus"]


class ReuseMethods(Base):
    def apply(
        self,
        *sources: Source,
        out: str | Path,
        reasons: str | Path | None = None,
        run: str | None = None,
        **reading: Unpack[ReadKeywords],
    ) -> ApplyResult:
        """Write the kept and removed text of new documents, as a stored run would judge them.

        `reasons` gets a row for each removed sentence. The database does not change.
        """
        from ..etl.output.apply import apply_run

        return apply_run(
            self._warehouse,
            flat_sources(sources),
            user_path(out),
            None if reasons is None else user_path(reasons),
            run,
            ReadSettings(**reading),
            self._progress,
        )

    def drop(self, kind: Kind, name: str, *, force: bool = False) -> DropResult:
        """Delete a run, a model or a corpus. While something depends on it, that takes `force`."""
        from ..etl.store import drop

        check_choice("The kind", kind, Kind)
        check_unicode("The name", name)
        if kind != "model":
            return (drop.drop_run if kind == "run" else drop.drop_corpus)(
                self._warehouse, name, force
            )
        from ..training.models.registry import drop_model

        with self._warehouse.read() as connection:
            drop.check_unused(connection, kind, name, force)
        drop_model(self._warehouse, name)
        return drop.DropResult([f"model {name}"])
