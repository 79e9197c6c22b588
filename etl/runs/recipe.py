"""The settings that repeat a stored run, as `--config` reads them or as a command."""

import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomli_w

from ...notices import Noticed, Notices
from ...settings import as_arguments
from ...settings.etl import BUCKET_SETTINGS, filter_settings
from ...settings.resources import DEFAULT_DATABASE
from ...sql import Connection
from ..store.corpora import origin_of
from ..store.runs import Run, find_run, text_settings_of
from .overrides import stored_overrides


@dataclass(frozen=True)
class Recipe(Noticed):
    run: str
    command: str  # run; or filter, if no one command read the corpus from files
    settings: dict[str, Any]

    @property
    def toml(self) -> str:
        heading = f"# To repeat {self.run}: blackgram {self.command} --config FILE\n"
        return heading + tomli_w.dumps({self.command: self.settings})


def recipe_of(connection: Connection, name: str | None) -> Recipe:
    """Defaults are spelled out, since a later release may have others."""
    run = find_run(connection, name)
    notices = Notices(run.notices)
    if given := origin_of(connection, run.corpus_key).get("given"):
        given |= text_settings_of(connection, run)
    else:
        notices.add(
            "unknown-sources",
            f"The corpus {run.corpus} was not read from files by one command of this release, so "
            "these settings repeat only the filter.",
            "Ingest the corpus first, and give them to `blackgram filter`.",
        )
    idle = ("name", "preset", *BUCKET_SETTINGS * (run.settings["selector"] == "evidence"))
    asked = {key: one for key, one in run.as_asked.items() if key not in idle}
    overrides = [
        _filled({"ngram" if key == "typed" else key: one for key, one in asdict(row).items()})
        for row in stored_overrides(connection, run.key)
    ]
    settings = {**(given or {}), "corpus": run.corpus, **asked, "overrides": overrides or None}
    return Recipe(run.name, "run" if given else "filter", _filled(settings), notices=notices)


def filter_command(run: Run, database: Path, has_overrides: bool) -> str:
    """It lacks only --ratio. A ratio alone would ask for the paper's rule, so it names the rule."""
    is_clean = run.settings["selector"] == "evidence"
    rule = {"preset": "clean"} if is_clean else {"selector": "tfidf"}
    implied: dict[str, Any] = dict(filter_settings(rule))
    flags = {"corpus": run.corpus, **rule} | {
        key: one
        for key, one in run.settings.items()
        if one != implied[key] and key not in ("name", "preset", "ratio", "leak_target")
    }
    if has_overrides:
        flags["overrides"] = "FILE"
    if database != Path(DEFAULT_DATABASE):
        flags["db"] = database
    words = ["blackgram", "filter"]
    for key, one in flags.items():
        words += as_arguments(key, one)
    return shlex.join(words)


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {key: one for key, one in values.items() if one is not None}
