"""A page as one file: its templates, style, script and data, with nothing to fetch."""

import base64
import gzip
import hashlib
import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import BlackgramError
from ..etl.output.targets import check_target
from ..files import written_whole
from .legible import as_prose, disarmed, with_whole_emoji

TEMPLATES = Path(__file__).parent / "audit/templates"
SCRIPTS = ("widgets.js", "search.js", "sentences.js", "run.js")  # the last uses the others
MOST_BYTES = 14_000_000
# How many tokens of documents to try to fit in, until the page is small enough.
SAMPLE_TOKENS = (600_000, 150_000, 20_000, 2_000)


def check_page_target(path: Path, protected: Collection[Path]) -> None:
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
        finalize=_as_shown,
    )
    templates.filters["grouped"] = "{:,}".format
    templates.filters["percent"] = "{:.1%}".format
    templates.filters["prose"] = as_prose
    templates.filters["ngram"] = with_whole_emoji
    templates.filters["packed"] = _packed
    return templates


def _as_shown(value: Any) -> Any:
    if isinstance(value, str) and not hasattr(value, "__html__"):  # markup has been through here
        return disarmed(value)
    return "" if value is None else value


def _packed(data: Any) -> str:
    """As JSON in gzip, which makes room for every n-gram of a large run."""
    text = disarmed(json.dumps(data, ensure_ascii=False, separators=(",", ":")))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _rendered(values: dict[str, Any]) -> str:
    templates = templates_in(TEMPLATES)
    script = "\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in SCRIPTS)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sections = {"run": None, "experiment": None} | values
    return templates.get_template("page.html").render(
        sections, script=script, script_hash=script_hash
    )
