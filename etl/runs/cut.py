"""A filter run: find or build the level set, cut it at the ratio, and store the verdicts."""

import time
from fractions import Fraction
from itertools import count

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...progress import Progress
from ...settings import check_name, resolved
from ...settings.etl import CutSettings, FilterSettings, orders
from ...sql import Connection, utc_now
from ..clean.auto import Choice, choose_level
from ..clean.masks import masked
from ..clean.run_leak import measure_run
from ..filter.buckets import check_room
from ..filter.tfidf import longest_sentence
from ..store.corpora import Corpus, add_sources, find_corpus
from ..store.lease import leased
from ..store.runs import Run, delete_run, find_run, stored_runs
from ..store.warehouse import Warehouse
from ..tasks.threads import in_threads
from .given_overrides import Overrides
from .levels import find_level_set, level_set_for
from .overrides import stage_overrides, stored_overrides
from .summary import FilterResult, summarize

MASKED_AT_ONCE = 1_500_000  # tokens of the corpus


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
    with leased(warehouse, "filter", progress, write=True) as lease:
        connection = lease.connection
        corpus = find_corpus(connection, corpus_name)
        if alike := prepare_run(connection, corpus, settings, overrides, replace):
            for step in ("make_latest", "copy_reading"):
                sql.run(connection, f"store/runs/{step}", run_key=alike.key, corpus_key=corpus.key)
            measure_run(connection, corpus, alike, progress)
            return summarize(connection, alike.name, started, overrides.notices)

        level_set = level_set_for(lease, connection, corpus, settings, progress)
        if settings["selector"] == "evidence":
            warehouse.leave_room_for_frames(connection)
        runs = stored_runs(connection)
        unused = (f"run-{n}" for n in count(len(runs) + 1) if f"run-{n}" not in runs)
        name = settings["name"] or next(unused)
        run_key = max((run.key for run in runs.values()), default=0) + 1
        keys = {"run_key": run_key, "level_set": level_set, "corpus_key": corpus.key}
        choice = Choice(is_auto=False)
        if settings["ratio"] == "auto":
            choice = choose_level(connection, corpus, keys, settings, progress)
            chosen = sql.row(connection, "clean/auto/cutoff", **keys, level=choice.level)
            settings = settings | {"ratio": chosen["ratio"]}
        progress("Cutting", 0)
        _cut(connection, keys | {"is_auto": choice.is_auto}, settings)
        if overrides.rows:
            progress("Applying overrides", 0)
            _overrule(connection, keys)
        sql.run(connection, "clean/set_aside", **keys)
        if settings["cut"] == "span":
            _mask(connection, keys | {"last_doc_key": corpus.last_doc_key}, progress)
        sql.run(
            connection,
            "store/runs/add",
            **keys,
            **vars(choice),
            settings=resolved(CutSettings, settings),
            name=name,
            seconds=time.perf_counter() - started,
            created_at=utc_now(),
        )
        if name in runs:
            delete_run(connection, runs[name])
        measure_run(connection, corpus, find_run(connection, name), progress)
        return summarize(connection, name, started, overrides.notices)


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
    if settings["selector"] == "tfidf" or settings["ratio"] != "auto":
        corpus.check_filterable()
    if settings["selector"] == "tfidf":
        check_room(longest_sentence(connection, corpus), settings)
    if overrides.path is not None:  # so that no export overwrites it
        add_sources(connection, corpus, [overrides.path])
    runs = stored_runs(connection)
    level_set = find_level_set(connection, corpus, settings)
    wanted = level_set, resolved(CutSettings, settings), name
    for run in reversed(runs.values()):
        is_alike = (run.level_set, resolved(CutSettings, run.as_asked), name and run.name) == wanted
        if is_alike and stored_overrides(connection, run.key) == overrides.rows:
            return run
    if name in runs and not replace:
        why = "with other settings or overrides"
        if runs[name].stale:
            why = "from before the corpus changed"
        elif runs[name].settings["selector"] == "evidence" and not runs[name].holds_out:
            why = "by the cleaner of an earlier release"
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
        "runs/verdicts",
        **keys,
        **settings,
        numerator=ratio.numerator,
        denominator=ratio.denominator,
        orders=orders(settings),
    )


def _overrule(connection: Connection, keys: dict[str, int]) -> None:
    authors = sql.frame(connection, "runs/overrides/authors", **keys)["author"].to_list()
    for step in ("store", "rules", "suspects", "spotted", "hits", "verdicts", "amend"):
        sql.run(connection, f"runs/overrides/{step}", **keys, authors=authors)


def _mask(connection: Connection, keys: dict[str, int], progress: Progress) -> None:
    """Give back all but the black spans of the removed sentences, where enough is left."""
    authors = sql.frame(connection, "runs/overrides/authors", **keys)["author"].to_list()
    sql.run(connection, "runs/overrides/rules", **keys, authors=authors)
    ranges = sql.rows(connection, "arms/batches", **keys, batch_tokens=MASKED_AT_ONCE)

    def struck(bounds: dict[str, int]) -> pl.DataFrame:
        for step in ("clean/masks/trial", "runs/overrides/spotted", "runs/overrides/hits"):
            sql.run(connection, step, **keys, **bounds)
        return sql.frame(connection, "clean/masks/struck", **keys)

    progress("Masking", 0, len(ranges))
    for done, left in enumerate(in_threads(masked, map(struck, ranges), 1), 1):
        connection.register("masked", left.to_arrow())
        sql.run(connection, "clean/masks/store", **keys)
        progress("Masking", done, len(ranges))
    sql.run(connection, "clean/masks/spare", **keys)
