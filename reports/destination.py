"""Where a report's page and figures go: never over what was read, nor where it is read from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..answers.sources import is_on_disk
from ..errors import BlackgramError
from ..etl.output.spreadsheets import guarded_csv
from ..etl.output.targets import protected_with
from ..etl.readers import Source
from ..etl.store.warehouse import Warehouse
from ..files import user_path, written_whole
from ..notices import Notice
from ..wording import some
from .ownership import FiguresFolder
from .pages.fonts import fallbacks
from .pages.plotting import Picture, saved
from .pages.writer import check_page_target, rendered


@dataclass(frozen=True)
class Destination:
    report: str  # names its template and its manifest
    html: Path | None
    figures: Path | None
    protected: list[Path]

    @classmethod
    def checked(
        cls,
        report: str,
        html: str | Path | None,
        figures: str | Path | None,
        warehouse: Warehouse,
        sources: Sequence[Source],
        out: Path | None = None,
    ) -> "Destination":
        """Before the work is done."""
        page, folder = (None if one is None else user_path(one) for one in (html, figures))
        protected = protected_with(warehouse, list(filter(is_on_disk, sources)))
        if page is not None:
            check_page_target(page, protected)
        if folder and out and out.resolve().parent == folder.resolve():
            raise BlackgramError(f"A figure could overwrite {out}.\nWrite it outside {folder}.")
        if folder is not None:
            FiguresFolder(folder, report).check(protected)
        return cls(report, page, folder, protected)

    def write(self, pictures: Sequence[Picture], **values: Any) -> None:
        """The template's `values` have the result as `found`, which may gain a notice."""
        if self.figures is not None:
            FiguresFolder(self.figures, self.report).write(_files_of(pictures), self.protected)
            values["found"].notices.extend(_font_notices(pictures))
        if self.html is not None:
            by_name = {picture.name: picture for picture in pictures}
            with written_whole(self.html) as partial:
                partial.write_bytes(rendered(f"{self.report}.html", pictures=by_name, **values))


def _font_notices(pictures: Sequence[Picture]) -> list[Notice]:
    _, lacking = fallbacks("".join(one.svg.decode() for one in pictures if one.draw))
    cause = f"No installed font has {some(sorted(lacking))}, so the PDF figures show boxes."
    cure = "Install one that does, such as Noto Sans CJK, or use the SVG figures."
    return [Notice("no-font", cause, cure, len(lacking))] * bool(lacking)


def _files_of(pictures: Sequence[Picture]) -> dict[str, bytes]:
    files = {}
    for picture in pictures:
        files[f"{picture.name}.csv"] = guarded_csv(picture.rows, header=True).encode()
        if picture.draw:
            files[f"{picture.name}.svg"] = picture.svg
            files[f"{picture.name}.pdf"] = saved(picture.draw, "pdf")
    return files
