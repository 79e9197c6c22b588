"""Where a report's page and figures go: never over what was read, nor where it is read from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..answers.documents import is_on_disk
from ..audit.page import check_page_target
from ..errors import BlackgramError
from ..etl.output.targets import check_target, protected_paths
from ..etl.readers import Source, source_files
from ..etl.store.warehouse import Warehouse
from ..files import user_path
from .figures import Picture, check_figures_folder, write_figures
from .page import write_report

SUFFIXES = (".csv", ".svg", ".pdf")


@dataclass(frozen=True)
class Destination:
    html: Path | None
    figures: Path | None
    protected: list[Path]

    @classmethod
    def checked(
        cls,
        html: str | Path | None,
        figures: str | Path | None,
        warehouse: Warehouse,
        sources: Sequence[Source],
        out: Path | None = None,
    ) -> "Destination":
        """Before the work is done."""
        page, folder = (None if one is None else user_path(one) for one in (html, figures))
        paths = [user_path(one) for one in sources if is_on_disk(one)]
        protected = source_files(paths)
        if warehouse.path.exists():
            with warehouse.read() as connection:
                protected += protected_paths(warehouse, connection)
        if page is not None:
            check_page_target(page, protected)
        if folder is not None:
            check_figures_folder(folder)
            if out is not None and out.resolve().parent == folder.resolve():
                raise BlackgramError(f"A figure could overwrite {out}.\nWrite it outside {folder}.")
        for target in filter(None, (page, folder)):
            for source in paths:
                if target.resolve().is_relative_to(source.resolve()):
                    raise BlackgramError(
                        f"{target} is within the source {source}, and could be read as part of it "
                        "next time.\nWrite it outside that folder."
                    )
        return cls(page, folder, protected)

    def write(self, template: str, pictures: Sequence[Picture], **values: Any) -> None:
        if self.figures is not None:
            files = (self.figures / f"{one.name}{end}" for one in pictures for end in SUFFIXES)
            for file in filter(Path.exists, files):
                check_target(file, self.protected, SUFFIXES)
            write_figures(self.figures, pictures)
        if self.html is not None:
            by_name = {picture.name: picture for picture in pictures}
            write_report(self.html, template, pictures=by_name, **values)
