"""Finding a stored filter run by its name."""

import json
from dataclasses import dataclass

from ... import sql
from ...errors import BlackgramError
from ...notices import Notice
from ...settings import resolved
from ...settings.etl import ApplySettings, FilterSettings, TextSettings, label_of
from ...sql import Connection
from .corpora import find_corpus


@dataclass(frozen=True)
class Run:
    name: str
    corpus: str
    key: int
    level_set: int
    corpus_key: int
    last_doc_key: int
    settings: FilterSettings
    stale: bool
    is_auto: bool
    reading: ApplySettings  # the flags that its corpus had been read with
    name_left: float | None
    rare_level: float | None  # only a cleaner that cuts without labels has one

    @property
    def holds_out(self) -> bool:
        """Whether its leak is measured on documents that it did not learn from."""
        return self.rare_level is not None

    @property
    def label(self) -> str:
        return label_of(self.reading)

    @property
    def ratio(self) -> float:
        """Under `--ratio auto`, the one that was chosen."""
        return float(self.settings["ratio"])

    @property
    def as_asked(self) -> FilterSettings:
        return self.settings | {"ratio": "auto"} if self.is_auto else self.settings

    @property
    def notices(self) -> list[Notice]:
        cause = (
            f"The run {self.name} is stale: the corpus {self.corpus} has changed, and the run "
            "covers only the documents that it saw."
        )
        return [
            Notice("stale-run", cause, "Run `blackgram filter` again to cover all.")
        ] * self.stale

    @property
    def warnings(self) -> list[str]:
        return list(map(str, self.notices))

    def check_current(self) -> None:
        if self.stale:
            raise BlackgramError(self.warnings[0])


def stored_runs(connection: Connection) -> dict[str, Run]:
    """By name, the latest last."""
    runs = {}
    for found in sql.rows(connection, "store/runs/list"):
        found["settings"] = resolved(FilterSettings, found)
        found["reading"] = json.loads(found["reading"])
        runs[found["name"]] = sql.as_record(Run, found)
    return runs


def find_run(connection: Connection, name: str | None, corpus: str | None = None) -> Run:
    """The named run, or else the latest; of `corpus`, if one is given."""
    runs = {
        run.name: run for run in stored_runs(connection).values() if corpus in (None, run.corpus)
    }
    owner = "The database" if corpus is None else f"The corpus {corpus}"
    if not runs:
        flag = "" if corpus is None else f" --corpus {find_corpus(connection, corpus).name}"
        raise BlackgramError(f"{owner} has no filter run.\nMake one with `blackgram filter{flag}`.")
    if name is None:
        return list(runs.values())[-1]
    if name not in runs:
        raise BlackgramError(
            f"{owner} has no run named {name}. Its runs are: {', '.join(runs)}.\n"
            "Name one with --run."
        )
    return runs[name]


def stale_runs(connection: Connection, corpus: str) -> list[str]:
    runs = stored_runs(connection).values()
    return sorted(run.name for run in runs if run.corpus == corpus and run.stale)


def staleness(corpus: str, runs: list[str]) -> list[Notice]:
    cause = f"The corpus {corpus} has changed, so these runs are stale: {', '.join(runs)}."
    cure = f"Run `blackgram filter --corpus {corpus}` again."
    return [Notice("stale-run", cause, cure, len(runs))] * bool(runs)


def text_settings_of(connection: Connection, run: Run) -> TextSettings:
    """Those of the corpus as the run saw it, which may have been replaced since."""
    found = sql.row(connection, "store/corpora/row", corpus_key=run.corpus_key)
    return resolved(TextSettings, found)


def delete_run(connection: Connection, run: Run) -> None:
    """With the levels and the replaced corpus that only this run kept."""
    for step in ("store/runs/delete", "runs/levels/sweep", "store/corpora/sweep"):
        sql.run(connection, step, run_key=run.key)
