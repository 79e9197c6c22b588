"""A filter run: find or build the level set, cut it at the ratio, and store the verdicts."""

import time
from fractions import Fraction
from itertools import count

from ... import sql
from ...errors import BlackgramError
from ...progress import Progress
from ...settings import check_name, resolved
from ...settings.etl import CutSettings, FilterSettings, orders
from ...sql import Connection, utc_now
from ..store.corpora import Corpus, add_sources, find_corpus
from ..store.runs import Run, delete_run, stored_runs
from ..store.warehouse import Warehouse
from .buckets import check_room
from .given_overrides import Overrides
from .levels import find_level_set, level_set_for, longest_sentence
from .overrides import stage_overrides, stored_overrides
from .summary import FilterResult, summarize


def filter_corpus(
    warehouse: Warehouse,
    corpus_name: str | None,
    settings: FilterSettings,
    overrides: Overrides,
    replace: bool,
    progress: Progress,
) -> FilterResult:
    """A run stored with these settings and overrides is not repeated, but becomes the latest."""
    started = time.perf_counter()
    with warehouse.write() as connection:
        corpus = find_corpus(connection, corpus_name)
        if alike := prepare_run(connection, corpus, settings, overrides, replace):
            sql.run(connection, "store/runs/make_latest", run_key=alike.key)
            return summarize(connection, alike.name, started, overrides.warnings)

        runs = stored_runs(connection)
        unused = (f"run-{n}" for n in count(len(runs) + 1) if f"run-{n}" not in runs)
        name = settings["name"] or next(unused)
        level_set = level_set_for(warehouse, connection, corpus, settings, progress)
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
            settings=resolved(CutSettings, settings),
            name=name,
            seconds=time.perf_counter() - started,
            created_at=utc_now(),
        )
        if name in runs:
            delete_run(connection, runs[name])
        return summarize(connection, name, started, overrides.warnings)


def prepare_run(
    connection: Connection,
    corpus: Corpus,
    settings: FilterSettings,
    overrides: Overrides,
    replace: bool,
) -> Run | None:
    """Refuse what would fail, and stage the overrides. Returns the run, if it is already stored."""
    if (name := settings["name"]) is not None:
        check_name("--name", name)
    corpus.check_filterable()
    check_room(longest_sentence(connection, corpus), settings)
    if overrides.path is not None:  # so that no export overwrites it
        add_sources(connection, corpus, [overrides.path])
    runs = stored_runs(connection)
    level_set = find_level_set(connection, corpus, settings)
    wanted = level_set, resolved(CutSettings, settings), name
    for run in reversed(runs.values()):
        is_alike = (run.level_set, resolved(CutSettings, run.settings), name and run.name) == wanted
        if is_alike and stored_overrides(connection, run.key) == overrides.rows:
            return run
    if name in runs and not replace:
        why = (
            "from before the corpus changed"
            if runs[name].stale
            else "with other settings or overrides"
        )
        raise BlackgramError(
            f"There is already a run named {name}, {why}.\n"
            "Give another --name, or overwrite that run with `blackgram filter --replace`."
        )
    if overrides.rows:
        stage_overrides(connection, overrides, corpus)
    return None


def _cut(connection: Connection, keys: dict[str, int], settings: FilterSettings) -> None:
    ratio = Fraction(str(settings["ratio"])).limit_denominator(10**18)
    sql.run_folder(
        connection,
        "filter/verdicts",
        **keys,
        **settings,
        numerator=ratio.numerator,
        denominator=ratio.denominator,
        orders=orders(settings),
    )


def _overrule(connection: Connection, keys: dict[str, int]) -> None:
    authors = sql.frame(connection, "filter/overrides/authors", **keys)["author"].to_list()
    for step in ("store", "rules", "suspects", "hits", "verdicts", "amend"):
        sql.run(connection, f"filter/overrides/{step}", **keys, authors=authors)
