"""Deleting a run or a corpus, unless something depends on it."""

from dataclasses import dataclass

from ... import sql
from ...errors import BlackgramError
from ...notices import Noticed
from ...sql import Connection
from .corpora import stored_corpora
from .names import check_known
from .runs import delete_run, stored_runs
from .warehouse import Warehouse

_WHEN_FORCED = {
    "run": "Models and experiments stay.",
    "model": "Experiments keep their copy of its scores.",
    "corpus": "Its runs and evaluations go with it; models and experiments stay.",
}


@dataclass(frozen=True)
class DropResult(Noticed):
    dropped: list[str]  # such as "run gentle"


def drop_run(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    with warehouse.write() as connection:
        runs = stored_runs(connection)
        check_droppable(connection, "run", name, list(runs), force)
        delete_run(connection, runs[name])
    return DropResult([f"run {name}"])


def drop_corpus(warehouse: Warehouse, name: str, force: bool) -> DropResult:
    with warehouse.write() as connection:
        runs = stored_runs(connection).values()
        names = [*stored_corpora(connection), *(run.corpus for run in runs)]
        check_droppable(connection, "corpus", name, names, force)
        own_runs = [run for run in runs if run.corpus == name]
        for run in own_runs:
            delete_run(connection, run)
        sql.run(connection, "store/drop/corpus", name=name)
        sql.run(connection, "store/corpora/sweep")
    return DropResult([f"corpus {name}", *(f"run {run.name}" for run in own_runs)])


def check_droppable(
    connection: Connection, kind: str, name: str, names: list[str], force: bool
) -> None:
    check_known(kind, name, names)
    dependents = sql.frame(connection, "store/drop/dependents", kind=kind, name=name)["dependent"]
    if len(dependents) and not force:
        raise BlackgramError(
            f"These depend on the {kind} {name}: {', '.join(dependents)}.\n"
            f"Add --force to drop it all the same. {_WHEN_FORCED[kind]}"
        )
