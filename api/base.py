"""What every method of `Database` starts from."""

import os
from pathlib import Path

from ..etl.store.warehouse import Warehouse
from ..files import user_path
from ..progress import Progress, silent
from ..settings.etl import DEFAULT_DATABASE, Resources


class Base:
    def __init__(
        self,
        path: str | Path | None = None,
        *,
        threads: int | None = None,
        memory_limit: str | None = None,
        scheduler: str | None = None,
        work_dir: str | Path | None = None,
        progress: Progress = silent,
    ) -> None:
        """`path` defaults to $BLACKGRAM_DB, and then to blackgram.duckdb."""
        self.path = user_path(path or os.environ.get("BLACKGRAM_DB") or DEFAULT_DATABASE)
        resources = Resources(threads, memory_limit, scheduler, work_dir)
        self._warehouse = Warehouse(self.path, resources)
        self._progress = progress

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"
