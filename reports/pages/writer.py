"""A page as one file, with nothing to fetch."""

import base64
import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...etl.output.targets import check_target
from .legible import as_prose, disarmed, with_whole_emoji

TEMPLATES = Path(__file__).with_name("templates")


def check_page_target(path: Path, protected: Collection[Path]) -> None:
    check_target(path, protected, (".html", ".htm"))


def rendered(template: str, scripts: Collection[str] = (), **values: Any) -> bytes:
    """The page's policy lets no script run but `scripts`, which are files among the templates."""
    script = "\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in scripts)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_shown,
    )
    templates.filters["grouped"] = "{:,}".format
    templates.filters["percent"] = "{:.1%}".format
    templates.filters["prose"] = as_prose
    templates.filters["ngram"] = with_whole_emoji
    page = templates.get_template(template).render(values, script=script, script_hash=script_hash)
    return page.encode()


def _as_shown(value: Any) -> Any:
    if isinstance(value, str) and not hasattr(value, "__html__"):  # markup has been through here
        return disarmed(value)
    return "" if value is None else value
