"""A filter run: find or build the level set, cut it at the ratio, and store the verdicts."""

import time
from dataclasses import asdict
from datetime import UTC, datetime
from fractions import Fraction
from itertools import count

from ... import sql
from ...errors import BlackgramError
from ...progress import Progress
from ...settings.etl import FilterSettings, check_name
from ...sql import Connection
from ..store.corpora import Corpus, add_sources, find_corpus
from ..store.runs import Run, stored_runs
from ..store.warehouse import Warehouse
from .buckets import check_room
from .levels import build_level_set, find_level_set, longest_sentence
from .overrides import Overrides, stage_overrides, stored_overrides
from .summary import FilterResult, summarize


def filter_corpus(
    warehouse: Warehouse,
    corpus_name: str | None,
    settings: FilterSettings,
    name: str | None,
    *,
    replace: bool,
    progress: Progress,
    overrides: Overrides | None = None,
) -> FilterResult:
    """A run stored with these settings and overrides is not repeated, but becomes the latest."""
    started = time.perf_counter()
    overrides = overrides or Overrides()
    with warehouse.write() as connection:
        corpus = find_corpus(connection, corpus_name)
        if alike := prepare_run(connection, corpus, settings, name, replace, overrides):
            sql.run(connection, "store/runs/make_latest", run_key=alike.key)
            return summarize(connection, alike.name, started, overrides.warnings)

        runs = stored_runs(connection)
        name = name or next(f"run-{n}" for n in count(len(runs) + 1) if f"run-{n}" not in runs)
        level_set = find_level_set(connection, corpus, settings)
        if level_set is None:
            level_set = build_level_set(warehouse, connection, corpus, settings, progress)
        progress("Cutting", 0)
        run_key = max((run.key for run in runs.values()), default=0) + 1
        keys = {"run_key": run_key, "level_set": level_set, "corpus_key": corpus.key}
        _cut(connection, keys, settings)
        if overrides.rows:
            progress("Applying overrides", 0)
            _overrule(connection, keys)
        sql.run(
            connection,
            "store/runs/add",
            **keys,
            **asdict(settings),
            name=name,
            seconds=time.perf_counter() - started,
            created_at=datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        )
        if name in runs:
            delete_run(connection, runs[name])
        return summarize(connection, name, started, overrides.warnings)


def prepare_run(
    connection: Connection,
    corpus: Corpus,
    settings: FilterSettings,
    name: str | None,
    replace: bool,
    overrides: Overrides,
) -> Run | None:
    """Refuse what would fail, and stage the overrides. Returns the run, if it is already stored."""
    if name is not None:
        check_name("--name", name)
    corpus.check_filterable()
    check_room(longest_sentence(connection, corpus), settings)
    if overrides.path is not None:  # so that no export overwrites it
        add_sources(connection, corpus, [overrides.path])
    runs = stored_runs(connection)
    wanted = (find_level_set(connection, corpus, settings), settings.ratio, settings.scope)
    for run in reversed(runs.values()):
        is_alike = (run.level_set, run.ratio, run.scope) == wanted and name in (None, run.name)
        if is_alike and stored_overrides(connection, run.key) == overrides.rows:
            return run
    if name in runs and not replace:
        raise _name_taken(runs[name])
    if overrides.rows:
        stage_overrides(connection, overrides, corpus)
    return None


def delete_run(connection: Connection, run: Run) -> None:
    """With the levels and the replaced corpus that only this run kept."""
    sql.run(connection, "store/runs/delete", run_key=run.key)
    sql.run(connection, "filter/levels/sweep")
    sql.run(connection, "store/corpora/sweep")


def _cut(connection: Connection, keys: dict[str, int], settings: FilterSettings) -> None:
    ratio = Fraction(str(settings.ratio)).limit_denominator(10**18)
    sql.run_folder(
        connection,
        "filter/verdicts",
        **keys,
        scope=settings.scope,
        numerator=ratio.numerator,
        denominator=ratio.denominator,
        orders=settings.orders,
    )


def _overrule(connection: Connection, keys: dict[str, int]) -> None:
    authors = sql.frame(connection, "filter/overrides/authors", **keys)["author"].to_list()
    for step in ("store", "rules", "suspects", "hits", "verdicts", "amend"):
        sql.run(connection, f"filter/overrides/{step}", **keys, authors=authors)


def _name_taken(run: Run) -> BlackgramError:
    difference = (
        "from before the corpus changed" if run.stale else "with other settings or overrides"
    )
    return BlackgramError(
        f"There is already a run named {run.name}, {difference}.\n"
        "Give another --name, or overwrite that run with `blackgram filter --replace`."
    )
