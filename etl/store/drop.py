"""Deleting a run or a corpus, unless something depends on it."""

from dataclasses import dataclass

from ... import sql
from ...errors import BlackgramError
from ...sql import Connection
from ..filter.cut import delete_run
from .corpora import stored_corpora
from .names import nearest_names
from .runs import stored_runs
from .warehouse import Warehouse

_WHEN_FORCED = {
    "run": "Models and experiments stay.",
    "model": "Experiments keep their copy of its scores.",
    "corpus": "Its runs and evaluations go with it; models and experiments stay.",
}


@dataclass(frozen=True)
class DropResult:
    dropped: list[str]  # such as "run gentle"


def drop_run(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    with warehouse.write() as connection:
        runs = stored_runs(connection)
        _check_known("run", name, list(runs))
        check_unused(connection, "run", name, force)
        delete_run(connection, runs[name])
    return DropResult([f"run {name}"])


def drop_corpus(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    with warehouse.write() as connection:
        runs = stored_runs(connection).values()
        _check_known("corpus", name, [*stored_corpora(connection), *(run.corpus for run in runs)])
        check_unused(connection, "corpus", name, force)
        own_runs = [run for run in runs if run.corpus == name]
        for run in own_runs:
            delete_run(connection, run)
        sql.run(connection, "store/drop/corpus", name=name)
        sql.run(connection, "store/corpora/sweep")
    return DropResult([f"corpus {name}", *(f"run {run.name}" for run in own_runs)])


def check_unused(connection: Connection, kind: str, name: str, force: bool) -> None:
    dependents = sql.frame(connection, "store/drop/dependents", kind=kind, name=name)["dependent"]
    if len(dependents) and not force:
        raise BlackgramError(
            f"These depend on the {kind} {name}: {', '.join(dependents)}.\n"
            f"Add --force to drop it all the same. {_WHEN_FORCED[kind]}"
        )


def _check_known(kind: str, name: str, names: list[str]) -> None:
    if name not in names:
        cure = nearest_names(name, names) if names else "The database has none."
        raise BlackgramError(f"There is no {kind} named {name}.\n{cure}")
