"""A page as one file: its templates, style, script and data, with nothing to fetch."""

import base64
import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import BlackgramError
from ..etl.output.targets import check_target
from ..files import written_whole

TEMPLATES = Path(__file__).with_name("templates")
MOST_BYTES = 14_000_000
# How many tokens of documents to try to fit in, until the page is small enough.
SAMPLE_TOKENS = (600_000, 150_000, 20_000, 2_000)


def check_page_target(path: Path, protected: Iterable[Path]) -> None:
    check_target(path, protected, (".html", ".htm"))


def write_page(path: Path, contents: Callable[[int], dict[str, Any]]) -> Path:
    """`contents` gives the templates' values for a sample of so many tokens."""
    for tokens in SAMPLE_TOKENS:
        if len(page := _rendered(contents(tokens)).encode()) <= MOST_BYTES:
            with written_whole(path) as partial:
                partial.write_bytes(page)
            return path
    raise BlackgramError(
        f"Even with the smallest sample, the page would be over {MOST_BYTES:,} bytes.\n"
        "Check that the authors' names and the documents' ids are not whole texts."
    )


def templates_in(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters["grouped"] = "{:,}".format
    templates.filters["percent"] = "{:.1%}".format
    return templates


def _rendered(values: dict[str, Any]) -> str:
    templates = templates_in(TEMPLATES)
    script = (TEMPLATES / "run.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sections = {"run": None, "experiment": None} | values
    return templates.get_template("page.html").render(
        sections, script=script, script_hash=script_hash
    )
