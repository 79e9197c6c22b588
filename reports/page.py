"""A report as one file, with no script and nothing to fetch."""

from pathlib import Path
from typing import Any

from ..files import written_whole
from .audit_page import templates_in

TEMPLATES = Path(__file__).with_name("templates")


def write_report(path: Path, template: str, **values: Any) -> None:
    page = templates_in(TEMPLATES).get_template(template).render(values)
    with written_whole(path) as partial:
        partial.write_bytes(page.encode())
