"""The database's format: numbered migrations, a column for each stored setting, and the views.

Views hold no data, so they need no migration: they are installed anew when their files change, or
the declarations that they follow.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from ..settings import as_stored, declared, digest
from ..settings.arms import ARMS
from ..settings.etl import CutSettings, LevelSettings, TextSettings
from ..settings.metrics import DECIDING, METRICS, metrics_needing
from ..settings.months import MONTHS
from . import ROOT, Connection, connect, literal, names_in, quoted, rows, run, text

# The table in _store that keeps each group of settings, and the view that shows it.
STORED_SETTINGS: dict[Any, tuple[str, str]] = {
    TextSettings: ("corpora", "corpora"),
    CutSettings: ("runs", "filter_runs"),
    LevelSettings: ("level_sets", "filter_runs"),
}
_TYPES = {str: "varchar", int: "bigint", float: "double", bool: "boolean"}


def format_version() -> int:
    return len(list((ROOT / "migrations").glob("[0-9][0-9][0-9]")))


@cache
def comments() -> dict[str, dict[str, str]]:
    """Each public view's comments by column; `_` is the view's own, `common` the fallbacks."""
    import tomllib

    merged: dict[str, dict[str, str]] = {}
    for written in _comment_files():
        for view, columns in tomllib.loads(written).items():
            merged.setdefault(view, {}).update(columns)
    for view, column, comment in _declared_comments():
        merged[view][column] = comment
    return merged


def _comment_files() -> list[str]:
    files = sorted((ROOT / "comments").glob("[!.]*.toml"))
    return [path.read_text(encoding="utf-8") for path in files]


def _declared_comments() -> Iterator[tuple[str, str, str]]:
    for group, (_, view) in STORED_SETTINGS.items():
        for name, setting in as_stored(group, declared(group)).items():
            yield view, name, setting.help
    for name, metric in METRICS.items():
        direction = f" {metric.better.capitalize()} is better." if metric.better else ""
        yield "experiment_results", name, metric.description + direction


def _catalog_lists() -> dict[str, list[str]]:
    """What a view may write as `in ($name)`."""
    return {
        "metrics": list(METRICS),
        "compared_metrics": [name for name, metric in METRICS.items() if metric.better],
        "deciding_metrics": list(DECIDING),
        "attention_metrics": metrics_needing("attention"),
        "months": list(MONTHS),
        "rewritten_arms": [name for name, arm in ARMS.items() if arm.rewriter],
    }


@cache
def current_format() -> dict[str, Any]:
    """The row of _store.format in a database that is up to date."""
    files = [text(name) for name in names_in("views") + names_in("store/per_run")]
    files += _comment_files()
    views = digest(files, list(_declared_comments()), _catalog_lists())
    return {"version": format_version(), "views_digest": views}


@cache
def blank_database() -> bytes:
    """A file in today's format, without rows. Making one takes longer than a small job does."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        with connect(path := f"{folder}/blank.duckdb") as connection:
            upgrade(connection, 0)
            connection.checkpoint()  # closing would too, but would hide a full disk
        return Path(path).read_bytes()


def upgrade(connection: Connection, from_version: int) -> None:
    """Bring a database, or an empty one at version 0, to today's format, in one transaction.

    DDL takes no parameters, so here the names and the values are quoted.
    """
    from .lineage import in_order

    connection.begin()
    if from_version == 0:
        run(connection, "store/warehouse/create")
    for version in range(from_version + 1, format_version() + 1):
        for name in names_in(f"migrations/{version:03}"):
            run(connection, name)
    _add_settings(connection)
    install(connection, in_order("views"))
    _install_other_runs(connection)
    _comment(connection)
    run(connection, "store/warehouse/set_format", **current_format())
    connection.commit()


def _add_settings(connection: Connection) -> None:
    """Rows that were stored before a setting existed have its default."""
    for group, (table, _) in STORED_SETTINGS.items():
        stored = connection.table(f"_store.{table}").columns
        for name, setting in as_stored(group, declared(group)).items():
            if name not in stored:
                column = f"{quoted(name)} {_TYPES[setting.kind]} default {literal(setting.default)}"
                connection.execute(f"alter table _store.{quoted(table)} add column {column}")


def install(connection: Connection, views: Iterable[str]) -> None:
    lists = {name: ", ".join(map(literal, names)) for name, names in _catalog_lists().items()}
    for name in views:
        connection.execute(Template(text(name)).safe_substitute(lists))


def _install_other_runs(connection: Connection) -> None:
    """A view's file makes it from `_store.VIEW_of`. This adds `VIEW_of` and `VIEW_by_run`."""
    from .lineage import lineage

    written = Template(text("store/per_run/install")).safe_substitute(
        home=text("store/per_run/home")
    )
    for name in names_in("views"):
        if f"{(table := Path(name).name)}_of" in lineage(name).makes:
            connection.execute(Template(written).safe_substitute(table=table))


def _comment(connection: Connection) -> None:
    described = dict(comments())
    common = described.pop("common")
    notes = {f"view {quoted(view)}": columns["_"] for view, columns in described.items()}
    for found in rows(connection, "store/warehouse/view_columns"):
        view, column = found["table_name"], found["column_name"]
        if view in described and (description := (common | described[view]).get(column)):
            notes[f"column {quoted(view)}.{quoted(column)}"] = description
    connection.execute(
        ";".join(f"comment on {on} is {literal(note)}" for on, note in notes.items())
    )
