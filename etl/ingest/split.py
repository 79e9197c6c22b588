"""One corpus into a reference corpus and unseen sets, which share no author and no text."""

import json
import re
from dataclasses import dataclass

import polars as pl

from ... import sql
from ...errors import BlackgramError
from ...notices import Noticed, Notices
from ...settings.etl import DEFAULT_CORPUS, SplitSettings
from ...sql import Connection
from ..store.corpora import Corpus, add_corpus, find_corpus, origin_of, set_reading, stored_corpora
from ..store.runs import stale_runs, staleness
from ..store.warehouse import Warehouse


@dataclass(frozen=True)
class SplitResult(Noticed):
    corpora: pl.DataFrame  # a row for each corpus of the split, with its totals


def split(warehouse: Warehouse, name: str, settings: SplitSettings) -> SplitResult:
    targets = [DEFAULT_CORPUS, *(f"unseen-{n + 1}" for n in range(settings["unseen_sets"]))]
    with warehouse.write() as connection:
        source, stored = find_corpus(connection, name), stored_corpora(connection)
        if name in targets and not settings["replace"]:
            raise BlackgramError(
                f"The split makes a corpus named {name}, which would take the place of the one "
                "being split.\n"
                "Ingest it under another name, such as `--corpus all`; or add --replace, "
                "and lose the documents that the split leaves out."
            )
        keys = {"corpus_key": source.key, "reference": DEFAULT_CORPUS}
        counts = sql.row(connection, "ingest/split/assign", **settings, **keys)
        _check(counts, source, settings)
        notices = Notices()
        why = "Documents left out for all but repeating a text, or sharing it with another author"
        notices.tally("near-copies", why, counts["n_copies"])
        for target in targets:
            if target in stored and _is_stored(connection, stored[target], source):
                continue
            if target in stored and not settings["replace"]:
                raise BlackgramError(
                    f"There is already a corpus named {target}, with other documents.\n"
                    "Add --replace to overwrite it."
                )
            _copy(connection, source, target)
            notices += staleness(target, stale_runs(connection, target))
        sql.run(connection, "store/corpora/sweep")
        if others := [
            one for one in stored if re.fullmatch(r"unseen-\d+", one) and one not in targets
        ]:
            notices.add(
                "other-splits",
                f"These are not of this split, and may overlap it: {', '.join(others)}.",
                "Remove them with `blackgram drop`.",
                count=len(others),
            )
        stored = stored_corpora(connection)
    totals = [{"corpus": target} | stored[target].totals for target in targets]
    return SplitResult(pl.DataFrame(totals), notices=notices)


def _check(counts: dict[str, int], source: Corpus, settings: SplitSettings) -> None:
    wanted = settings["unseen_sets"] * settings["authors"]
    if counts["n_unseen_authors"] < wanted:
        raise BlackgramError(
            f"The unseen sets need {wanted:,} authors with {settings['docs']:,} usable documents "
            f"each, and {source.name} has {counts['n_unseen_authors']:,}.\n"
            "Lower --authors, --docs, --unseen-sets or --min-tokens."
        )
    n_left = counts["n_reference_authors"]
    needed = settings["reference_authors"] or 2
    if n_left < needed:
        raise BlackgramError(
            f"The reference corpus needs {needed:,} authors, and the unseen sets leave {n_left:,} "
            "with enough documents.\n"
            "Lower --authors, --unseen-sets, --min-docs or --reference-authors."
        )


def _is_stored(connection: Connection, target: Corpus, source: Corpus) -> bool:
    found = sql.row(connection, "ingest/split/is_stored", corpus=target.name, corpus_key=target.key)
    return found["is_stored"] and target.settings == source.settings


def _copy(connection: Connection, source: Corpus, target: str) -> None:
    add_corpus(connection, target, source.settings)
    sql.run(connection, "training/evaluation/forget", corpus=target)
    key = find_corpus(connection, target).key
    sql.run(connection, "ingest/split/copy", corpus=target, corpus_key=key, source_key=source.key)
    shape = origin_of(connection, source.key).get("shape")
    set_reading(connection, key, source.reading, {"shape": shape})
    column_types = json.dumps(source.column_types)
    sql.run(connection, "store/corpora/refresh", corpus_key=key, column_types=column_types)
